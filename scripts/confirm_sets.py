"""Have CPython 3.11 confirm the order of sets, after random histories of operations.

python3 scripts/confirm_sets.py target/debug/subproblem
"""

import argparse
import contextlib
import io
import subprocess
import sys
from itertools import zip_longest
from random import Random

NAMES = ["a", "b", "c"]
STEPS = 150
OPERATORS = ["|", "&", "-", "^"]
METHODS = ["union", "intersection", "difference", "symmetric_difference"]
UPDATES = ["update", "intersection_update", "difference_update", "symmetric_difference_update"]
HEADER = "import copy\nfrom collections import Counter, namedtuple\nP = namedtuple('P', 'x y')\n"


class Writer:
    """Writes one script, which prints a set after each change to it."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.spread = self.random.choice([6, 20, 70, 300, 10**4])
        self.stride = self.random.choice([1, 1, 1, 8, 32, 2**40])
        self.kinds = self.random.choice(["i", "i", "in", "t", "infbptz"])

    def integer(self) -> int:
        return self.random.randrange(self.spread) * self.stride

    def member(self) -> str:
        x, y = self.integer(), self.random.randrange(4)
        return {
            "i": f"{x}",
            "n": f"{-x}",
            "f": f"{x / 4}",
            "b": self.random.choice(["True", "1e999", "2**61 - 1", "2**70", "-(10**30)"]),
            "p": f"P({x}, {y})",
            "t": f"({x}, {y})",
            "z": f"frozenset([{x}, {y}])",
        }[self.random.choice(self.kinds)]

    def members(self) -> str:
        count = self.random.choice([1, 2, 3, 4, 5, 6, 9, 19, 20, 40, 90])
        return ", ".join(self.member() for _ in range(count))

    def set(self) -> str:
        choice, name, other = self.random.choice, *self.random.choices(NAMES, k=2)
        return choice(
            [
                f"{{{self.members()}}}",
                f"{{{', '.join(self.random.sample(['0', '8', '16', '24', '3'], k=4))}}}",
                f"{{x for x in {self.iterable()}}}",
                f"set(x for x in {self.iterable()})",
                f"set(frozenset(x for x in {self.iterable()}))",
                f"{{{self.member()}, *{self.iterable()}, {self.member()}}}",
                f"set({self.iterable()})",
                f"{choice(['set.copy', 'copy.copy', 'copy.deepcopy'])}({name})",
                f"{name} {choice(OPERATORS)} {other}",
                f"{name}.{choice(METHODS)}({self.iterable()})",
                f"{name}.{choice(METHODS[:3])}({self.iterable()}, {self.iterable()})",
                f"{self.view()} {choice(OPERATORS)} {choice([self.view(), self.iterable()])}",
                f"{self.iterable()} {choice(OPERATORS)} {self.view()}",
            ]
        )

    def view(self) -> str:
        part = "items" if "t" in self.kinds and self.random.random() < 0.3 else "keys"
        return f"dict.fromkeys([{self.members()}], 1).{part}()"

    def iterable(self) -> str:
        name = self.random.choice(NAMES)
        return self.random.choice(
            [
                name,
                name,
                f"frozenset({name})",
                f"list({name})[::2]",
                f"[{self.members()}]",
                f"{{{self.members()}}}",
                f"dict.fromkeys([{self.members()}])",
                f"dict(Counter({name})).keys()",
            ]
        )

    def step(self) -> str:
        choice, name = self.random.choice, self.random.choice(NAMES)
        change = choice(
            [
                f"{name} = {self.set()}",
                f"{name} = {self.set()}",
                f"for x in [{self.members()}]: {name}.add(x)",
                f"for x in list({name})[::{choice([1, 2, 3])}]: {name}.remove(x)",
                f"{name}.discard({self.member()})",
                f"print([{name}.pop() for _ in range(len({name}) // 3)])",
                f"{name} {choice(OPERATORS)}= {choice(NAMES)}",
                f"{name}.{choice(UPDATES)}({self.iterable()})",
                f"print([hash(x) for x in {{{self.members()}}}])",
                f"{name}.{choice(['clear()', f'add({self.member()})'])}",
            ]
        )
        return f"{change}\nprint({name})\n"

    def script(self) -> str:
        start = "".join(f"{name} = set()\n" for name in NAMES)
        return HEADER + start + "".join(self.step() for _ in range(STEPS))


def printed_by_cpython(source: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {})
    return output.getvalue()


def main() -> int:
    parser = argparse.ArgumentParser(description="Have CPython confirm the order of sets.")
    parser.add_argument("command", help="the subproblem command")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show", action="store_true", help="print the script of the seed")
    options = parser.parse_args()
    if options.show:
        print(Writer(options.seed).script())
        return 0
    failed = 0
    for seed in range(options.seed, options.seed + options.count):
        source = Writer(seed).script()
        ours = subprocess.run(
            [options.command, "run", "-"], input=source, text=True, capture_output=True
        )
        lines = zip_longest(printed_by_cpython(source).splitlines(), ours.stdout.splitlines())
        for number, (expected, actual) in enumerate(lines, 1):
            if expected != actual:
                failed += 1
                print(f"seed {seed}, line {number} of the output\n  CPython {expected!s:.200}")
                print(f"     ours {actual or ours.stderr:.200}")
                break
    print(f"CPython confirms {options.count - failed} of {options.count} histories of sets")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
