"""Compare subproblem with CPython on random histories of three caches that call each other.

usage: confirm_histories.py BINARY [COUNT] [FIRST_SEED]

A history calls them, clears some, and changes their data, so that its answers depend on exactly
which entries each cache holds.
"""

import random
import subprocess
import sys
from typing import Any

DECORATORS = [*["@cache"] * 6, "@lru_cache(maxsize=8)", "@lru_cache(None, typed=True)", ""]
INTS = ["1", "2", "3"]
EQUAL_NUMBERS = ["1", "1", "1.0", "True", "2", "2.0", "0", "0.0", "-0.0"]


class History:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.numbers = EQUAL_NUMBERS if self.dice.random() < 0.4 else INTS
        self.has_pairs = self.dice.random() < 0.3
        self.decorators = {name: self.pick(*DECORATORS) for name in ("leaf", "total", "best")}
        self.decorators["total"] = self.decorators["total"] or "@cache"

    def pick(self, *options: str) -> str:
        return self.dice.choice(options)

    def key(self) -> str:
        first, second = self.dice.choices(self.numbers, k=2)
        return f"({first}, {second})" if self.has_pairs else first

    def functions(self) -> str:
        pick, key, x = self.pick, self.key, "x[0]" if self.has_pairs else "x"
        term = pick("leaf(i, x)", f"leaf(i, {key()})", "row[i]", "12 // row[i]")
        rival = pick("total(i - 1, x)", f"total(i - 2, {key()})", "leaf(i, x)", "row[i]")
        return f"""
from functools import cache, lru_cache
row, unit = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3], 1
{self.decorators["leaf"]}
def leaf(i, x):
    return row[i] * {pick(x, "2", "unit")}
{self.decorators["total"]}
def total(i, x):
    if i <= 0:
        return {pick(x, "0", "unit")}
    if i == 9:
        return {pick("total", "best")}(3, {pick("x", "x", key())})
    return {pick("total", "total", "best")}(i - 1, {pick("x", "x", "x", key())}) + {term}
{self.decorators["best"]}
def best(i, x):
    return max(best(i - 1, x), {rival}) if i > 0 else {pick(x, "1")}
def attempt(function, i, x):
    try:
        return function(i, x)
    except ZeroDivisionError:
        return None
"""

    def call(self) -> str:
        function = self.pick("leaf", "total", "total", "best", "best")
        return f"seen.append(attempt({function}, {self.dice.randrange(12)}, {self.key()}))"

    def event(self) -> str:
        roll = self.dice.random()
        if roll < 0.15:
            item = f"row[{self.dice.randrange(12)}] = {self.dice.randrange(9)}"
            return self.pick(item, "unit += 1")
        if roll < 0.35:
            cached = [name for name, decorator in self.decorators.items() if decorator]
            return f"{self.pick(*cached)}.cache_clear()"
        return self.call()

    def source(self) -> str:
        """A program that leaves its answers in `seen`. Its last calls show up any wrong entry."""
        lines = [self.event() for _ in range(self.dice.choice([4, 7, 14, 25]))]
        if self.dice.random() < 0.7:
            lines += ["row[:] = [item + 100 for item in row]", "unit += 50"]
        lines += [self.call() for _ in range(8)]
        return self.functions() + "\n".join(["seen = []", *lines, ""])


def in_cpython(source: str) -> str:
    names: dict[str, Any] = {}
    exec(source, names)
    return repr(names["seen"])


def agrees(binary: str, seed: int) -> bool:
    source, strategy = History(seed).source(), ("memo", "table")[seed % 2]
    command = [binary, "run", "-", "seen", "--strategy", strategy]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    expected, actual = in_cpython(source), done.stdout.strip() or done.stderr
    if actual != expected:
        print(f"seed {seed} under {strategy}:{source}expected {expected}\n  actual {actual}\n")
    return actual == expected


def main(binary: str, count: str = "1000", first: str = "0") -> int:
    agreed = sum(agrees(binary, int(first) + seed) for seed in range(int(count)))
    print(f"CPython confirms {agreed} of {count} histories")
    return int(agreed != int(count))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
