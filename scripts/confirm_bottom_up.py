"""Run the programs that `explain --bottom-up` prints in CPython, on inputs they never saw.

The argument is the path of the `subproblem` binary.
"""

import ast
import doctest
import json
import math
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REFUSED = "# bottom-up: refused"
TRIALS = 60

rng = random.Random(1)
between = rng.randint


def numbers(count: int, low: int, high: int) -> list[int]:
    return [between(low, high) for _ in range(count)]


def grid(rows: int, columns: int, low: int, high: int) -> list[list[int]]:
    return [numbers(columns, low, high) for _ in range(rows)]


def text(length: int) -> str:
    return "".join(rng.choices("abc", k=length))


# For each recurrence, arguments of about the given size, which is 0 or more.
INPUTS: dict[str, Callable[[int], list[Any]]] = {
    "coin_change": lambda n: [numbers(between(0, 4), 1, 9), between(0, 6 * n)],
    "count_vowels_permutation": lambda n: [n + 1],
    "dungeon_game": lambda n: [grid(n + 1, between(1, 6), -9, 5)],
    "edit_distance": lambda n: [text(n), text(between(0, 8))],
    "frog": lambda n: [numbers(n + 1, 0, 30), between(1, 4)],
    "grid_traveler": lambda n: [n, between(0, 9)],
    "knapsack": lambda n: [numbers(n, 0, 9), numbers(n, 0, 20), between(0, 30)],
    "knight_dialer": lambda n: [n + 1],
    "knight_probability": lambda n: [n + 1, between(0, 5), between(0, n), between(0, n)],
    "lis": lambda n: [numbers(n, -5, 5)],
    "longest_increasing_subsequence": lambda n: [numbers(n, -5, 5)],
    "matrix_chain": lambda n: [numbers(n + 2, 1, 20)],
    "minimum_cost_for_tickets": lambda n: [rng.sample(range(1, 60), n), numbers(3, 1, 20)],
    "minimum_falling_path_sum": lambda n: [grid(n + 1, between(1, 6), -9, 9)],
    "minimum_refueling_stops": lambda n: [between(1, 60), between(0, 30), grid(n, 2, 1, 40)],
    "partition": lambda n: [numbers(n, 0, 9)],
    "partition_equal_subset_sum": lambda n: [numbers(n, 0, 9)],
    "recurrences/rod_cutting": lambda n: [numbers(n + 1, 0, 20), between(0, 15)],
    "workloads/rod_cutting": lambda n: [numbers(n, 0, 20)],
    "soup_servings": lambda n: [between(0, 90 * n)],
    "sparse_divide": lambda n: [between(0, 10**n), numbers(2, 2, 7), numbers(2, 0, 9)],
    "subset_sum": lambda n: [numbers(n, -9, 20), between(-5, 30)],
    "trades": lambda n: [numbers(n, 1, 20), between(0, 3)],
    "triangle": lambda n: [[numbers(row + 1, -9, 9) for row in range(n + 1)]],
    "tsp": lambda n: [grid(min(n, 6) + 1, min(n, 6) + 1, 1, 30)],
    "two_keys_keyboard": lambda n: [between(1, 1 + 20 * n)],
    "unique_paths_ii": lambda n: [
        [[cell // 5 for cell in row] for row in grid(n + 1, between(1, 6), 0, 5)]
    ],
    "ways_to_stay": lambda n: [n + 1, between(1, 12)],
}


def bottom_up(binary: str, path: Path, call: str) -> str:
    command = [binary, "explain", str(path), call, "--bottom-up"]
    source = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef):
            calls = [node.func for node in ast.walk(function) if isinstance(node, ast.Call)]
            called = {ast.unparse(callee).removeprefix("self.") for callee in calls}
            assert function.name not in called, f"{function.name} still calls itself"
    return source


def recurs(binary: str, path: Path, call: str) -> bool:
    """Whether the call gets as far as a recurrence, which a driver may spare it."""
    command = [binary, "run", str(path), call, "--json"]
    return bool(json.loads(subprocess.check_output(command))["functions"])


def load(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "program"}
    exec(source, names)
    return names


def agrees(found: object, expected: object) -> bool:
    if isinstance(found, float) and isinstance(expected, float):
        return math.isclose(found, expected, rel_tol=1e-12)
    return repr(found) == repr(expected)


def confirm_on_random_inputs(binary: str, path: Path, name: str) -> None:
    make = INPUTS.get(f"{path.parent.name}/{name}") or INPUTS.get(f"workloads/{name}")
    make = INPUTS.get(name, make)
    assert make, f"no inputs are defined for {name}"
    original = load(path.read_text())["solve"]
    # The least input shows least about the program, so it is the hardest to derive from.
    for least in (0, 2, 5):
        calls = (f"solve(*{json.dumps(make(least + tries // 4))})" for tries in range(40))
        call = next(call for call in calls if recurs(binary, path, call))
        printed = load(bottom_up(binary, path, call))["solve"]
        for trial in range(TRIALS):
            arguments = make(trial % 9)
            assert agrees(printed(*arguments), original(*arguments)), arguments


def confirm_on_examples(binary: str, path: Path) -> None:
    examples = doctest.DocTestParser().get_examples(load(path.read_text())["__doc__"])
    for shown in examples:
        source = bottom_up(binary, path, shown.source.strip())
        for example in examples:
            assert repr(eval(example.source, load(source))) == example.want.strip(), example.source


def main() -> None:
    binary = sys.argv[1]
    classics = sorted(ROOT.glob("crates/subproblem/recurrences/*.py"))
    workloads = sorted(ROOT.glob("bench/workloads/*/recurrence.py"))
    others = sorted(ROOT.glob("crates/subproblem/tests/programs/explained/*.py"))
    failed = False
    for path in classics + workloads + others:
        try:
            if path not in others:
                name = path.stem if path in classics else path.parent.name
                confirm_on_random_inputs(binary, path, name)
            elif REFUSED not in path.read_text():
                confirm_on_examples(binary, path)
        except Exception as error:
            print(f"{path.relative_to(ROOT)}: {error!r}")
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
