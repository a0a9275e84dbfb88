"""Compare subproblem with CPython on random histories of caches that call each other.

usage: confirm_histories.py BINARY|package [COUNT] [FIRST_SEED]

A history calls three cached functions and one with a hand-made memo, clears some, reads their
counts and changes their data, so that its answers depend on exactly which entries each holds. Its
keys may be equal and of unlike types. One in eight is large enough for `auto` to compile.
"""

import functools
import random
import runpy
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from deep_stack import run_deeply

CACHE, BOUNDED, TYPED = "@cache", "@lru_cache(maxsize=8)", "@lru_cache(None, typed=True)"
INTS = ["1", "2", "3"]
EQUAL_NUMBERS = ["1", "1", "1.0", "True", "2", "2.0", "0", "0.0", "-0.0"]

# Each is the ways to write a key from two numbers, and the way to read a number from it.
KEYS = [
    *[(["{0}"], "x")] * 5,
    (["({0}, {1})"], "x[0]"),
    (["({0}, {1})"], "x[0]"),
    (["({0}, {1})", "PAIRS[{2}]"], "x[0]"),
    (["SETS[{2}]"], "sum(x)"),
]

# Each is how a memo is made, tested and emptied.
MEMOS = [
    ("{}", "i in memo", "memo.clear()"),
    ("[None] * SIZE", "memo[i] is not None", "memo[:] = [None] * SIZE"),
    ("[None] * SIZE", "memo[i] is not None", "memo = [None] * SIZE"),
]

# The depth that takes the command past its first few thousand interpreted calls.
LARGE = 4800

REFUSED_COUNTS = "`cache_info` of a cache whose hits were skipped"


class History:
    def __init__(self, seed: int, reads_counts: bool = True, may_be_large: bool = True) -> None:
        self.dice = random.Random(seed)
        self.is_large = may_be_large and seed % 8 == 7
        self.size = LARGE if self.is_large else 12
        self.reads_counts = self.dice.random() < 0.3 and reads_counts
        self.numbers = EQUAL_NUMBERS if self.dice.random() < 0.4 else INTS
        self.spellings, self.number = self.dice.choice(KEYS)
        self.memo = self.dice.choice(MEMOS)
        # A deep recursion that forgets its states would take CPython too long.
        forgetful = [] if self.is_large else [BOUNDED]
        self.decorators = {
            "leaf": self.pick(*[CACHE] * 6, BOUNDED, TYPED, ""),
            "total": self.pick(*[CACHE] * 6, TYPED, *forgetful),
            "best": self.pick(*[CACHE] * 6, TYPED, *forgetful, *[""] * len(forgetful)),
        }

    def pick(self, *options: str) -> str:
        return self.dice.choice(options)

    def key(self) -> str:
        first, second = self.dice.choices(self.numbers, k=2)
        return self.pick(*self.spellings).format(first, second, self.dice.randrange(3))

    def functions(self) -> str:
        pick, key, x = self.pick, self.key, self.number
        numbers = [self.dice.choices(self.numbers, k=2) for _ in range(3)]
        term = pick("leaf(i, x)", f"leaf(i, {key()})", "row[i % 12]", "12 // row[i % 12]")
        rival = pick("total(i - 1, x)", f"total(i - 2, {key()})", "leaf(i, x)", "row[i % 12]")
        # This call ends before the deep one starts, so it leaves entries when that is overtaken.
        first = pick("", "", "best(i // 2 % 7, x) + ")
        deep = f"{pick('total', 'total', 'best')}(i - 1, {pick('x', 'x', 'x', key())})"
        return f"""
import sys
from collections import namedtuple
from functools import cache, lru_cache
sys.setrecursionlimit(10**6)
Pair = namedtuple("Pair", "first second")
PAIRS = [{", ".join(f"Pair({a}, {b})" for a, b in numbers)}]
SETS = [{", ".join(f"frozenset([{a}])" for a, _ in numbers)}]
row, unit, SIZE = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3], 1, {self.size}
{self.decorators["leaf"]}
def leaf(i, x):
    return row[i % 12] * {pick(x, "2", "unit")}
{self.decorators["total"]}
def total(i, x):
    if i <= 0:
        return {pick(x, "0", "unit")}
    if i == 9:
        return {pick("total", "best")}(3, {pick("x", "x", key())})
    return {first}{deep} + {term}
{self.decorators["best"]}
def best(i, x):
    return max(best(i - 1, x), {rival}) if i > 0 else {pick(x, "1")}
memo = {self.memo[0]}
def walk(i, x):
    if {self.memo[1]}:
        return memo[i]
    if i <= {pick("0", "0", "-2")}:
        return unit
    memo[i] = walk(i - {pick("1", "2")}, x) + {pick("row[i % 12]", "row[i % 12]", "leaf(i, x)")}
    return memo[i]
def attempt(function, i, x):
    try:
        return function(i, x)
    except ZeroDivisionError:
        return None
"""

    def call(self) -> str:
        function = self.pick("leaf", "total", "total", "best", "best", "walk")
        index = self.dice.randrange(12) + self.dice.choice([0, self.size - 12])
        return f"seen.append(attempt({function}, {index}, {self.key()}))"

    def event(self) -> str:
        roll = self.dice.random()
        cached = self.pick(*[name for name, decorator in self.decorators.items() if decorator])
        if roll < 0.15:
            item = f"row[{self.dice.randrange(12)}] = {self.dice.randrange(9)}"
            return self.pick(item, "unit += 1")
        if roll < 0.33:
            return f"{cached}.cache_clear()"
        if roll < 0.38:
            return self.pick(self.memo[2], "seen.append(len([it for it in memo if it]))")
        if roll < 0.5 and self.reads_counts:
            return f"seen.append(tuple({cached}.cache_info()))"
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
    limit = sys.getrecursionlimit()
    exec(source, names)
    sys.setrecursionlimit(limit)
    return repr(names["seen"])


def in_command(binary: str, seed: int, reads_counts: bool = True) -> tuple[str, str]:
    """A history, and its answers. One whose counts are refused is run again without them."""
    history = History(seed, reads_counts)
    source, strategy = history.source(), "auto" if history.is_large else ("memo", "table")[seed % 2]
    command = [binary, "run", "-", "seen", "--strategy", strategy]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if REFUSED_COUNTS in done.stderr and reads_counts:
        return in_command(binary, seed, reads_counts=False)
    return source, done.stdout.strip() or done.stderr


def in_package(seed: int) -> tuple[str, str]:
    """The same. The engine takes over at once, or a few calls into a running one."""
    import subproblem
    from subproblem import _cached

    source = History(seed, reads_counts=False, may_be_large=False).source()
    budget = (0, 2, 5, 12)[seed % 4]
    settings = _cached.Settings(
        False, "table" if budget == 0 else "auto", 1, 1 << 30, "exact", False
    )

    def decorate(function: Any, bound: int | None = None) -> Any:
        cached = _cached._wrap(function, settings, bound)
        cached._refuel(budget)
        cached._past().calls_per_asking = 0

        def clear() -> None:
            type(cached).cache_clear(cached)
            cached._refuel(budget)

        vars(cached)["cache_clear"] = clear
        return cached

    def lru_cache(maxsize: int | None, typed: bool = False) -> Any:
        return functools.lru_cache(None, typed) if typed else lambda it: decorate(it, maxsize)

    limit = sys.getrecursionlimit()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", subproblem.FallbackWarning)
        path = Path(folder) / "history.py"
        path.write_text(source.replace("from functools", "# from functools"))
        names = runpy.run_path(str(path), {"cache": decorate, "lru_cache": lru_cache})
    sys.setrecursionlimit(limit)
    return source, repr(names["seen"])


def agrees(subject: str, seed: int) -> bool:
    source, actual = in_package(seed) if subject == "package" else in_command(subject, seed)
    expected = in_cpython(source)
    if actual != expected:
        print(f"seed {seed}:{source}expected {expected}\n  actual {actual}\n")
    return actual == expected


def main(subject: str, count: str = "1000", first: str = "0") -> int:
    agreed = sum(agrees(subject, int(first) + seed) for seed in range(int(count)))
    print(f"CPython confirms {agreed} of {count} histories")
    return int(agreed != int(count))


if __name__ == "__main__":
    sys.exit(run_deeply(lambda: main(*sys.argv[1:])))
