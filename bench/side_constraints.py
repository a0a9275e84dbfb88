"""Time knapsacks with groups or several limits beside OR-Tools, and subset sums alone.

It needs `pip install ortools`. Instances are seeded, every packing is checked, and the optima are
compared. Times are CPU seconds: for the whole command, and for OR-Tools' solving alone.
"""

import argparse
import json
import multiprocessing
import random
import resource
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from ortools.linear_solver import pywraplp
from processes import build_subproblem

RIVALS = ["CP_SAT", "SCIP"]

# An item's value, from its mean weight and the range of the weights.
Valuation = Callable[[random.Random, int, int], int]
VALUATIONS: dict[str, Valuation] = {
    "uncorrelated": lambda dice, weight, most: dice.randint(1, most),
    "weakly correlated": lambda dice, weight, most: weight + dice.randint(0, most // 2),
    "strongly correlated": lambda dice, weight, most: weight + most // 10,
}


@dataclass(frozen=True)
class Knapsack:
    weights: list[list[int]]
    values: list[int]
    capacity: list[int]
    groups: list[int] | None = None
    per_group: str | None = None
    max_items: int | None = None

    def members(self) -> list[list[int]]:
        members: dict[int, list[int]] = {}
        for item, group in enumerate(self.groups or []):
            members.setdefault(group, []).append(item)
        return list(members.values())

    def allows(self, items: set[int]) -> bool:
        loads = map(sum, zip(*(self.weights[item] for item in items), strict=True))
        counts = {1} if self.per_group == "one" else {0, 1}
        return (
            all(load <= most for load, most in zip(loads, self.capacity, strict=True))
            and all(len(items.intersection(group)) in counts for group in self.members())
            and len(items) <= (self.max_items or len(items))
        )


def generate(
    seed: int, valuation: Valuation, count: int, limits: int, most: int, packed: int, **rules: Any
) -> Knapsack:
    """Items with weights up to `most`, and room for `packed` of them of average weight."""
    dice = random.Random(seed)
    weights = [[dice.randint(1, most) for _ in range(limits)] for _ in range(count)]
    values = [valuation(dice, sum(row) // limits, most) for row in weights]
    return Knapsack(weights, values, [packed * most // 2] * limits, **rules)


def grouped(count: int, groups: int, per_group: str = "one") -> dict[str, Any]:
    return {"groups": [item % groups for item in range(count)], "per_group": per_group}


SHAPES: dict[str, tuple[tuple[int, int, int, int], dict[str, Any]]] = {
    "10,000 items, one from each of 1,000 groups": (
        (10_000, 1, 10_000, 500),
        grouped(10_000, 1000),
    ),
    "10,000 items, one from each of 100 groups": ((10_000, 1, 10_000, 50), grouped(10_000, 100)),
    "10,000 items, at most one from each of 1,000": (
        (10_000, 1, 10_000, 100),
        grouped(10_000, 1000, "at-most-one"),
    ),
    "200 items, 2 limits": ((200, 2, 1000, 100), {}),
    "200 items, 3 limits": ((200, 3, 1000, 50), {}),
    "200 items, 2 limits and a count": ((200, 2, 1000, 50), {"max_items": 40}),
    "200 items, 2 limits, 20 groups": ((200, 2, 1000, 15), grouped(200, 20)),
}


def run(binary: Path, problem: str, arguments: Any, limit: float) -> tuple[Any, float | None]:
    """The command's answer, and its time unless it reached the limit."""
    command = [str(binary), "solve", problem, "--input", "-", "--json", "--time-limit", str(limit)]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    text = json.dumps(arguments)
    finished = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    if finished.returncode not in (0, 3):
        sys.exit(finished.stderr)
    return json.loads(finished.stdout or "null"), None if finished.returncode else seconds


def solve_with_rival(rival: str, instance: Knapsack, limit: float, parent: Connection) -> None:
    """Send the optimum and the time, unless `limit` seconds of CPU end the process first."""
    solver = pywraplp.Solver.CreateSolver(rival)
    taken = [solver.BoolVar("") for _ in instance.values]
    for index, capacity in enumerate(instance.capacity):
        terms = zip(instance.weights, taken, strict=True)
        solver.Add(solver.Sum([row[index] * take for row, take in terms]) <= capacity)
    for members in instance.members():
        count = solver.Sum([taken[item] for item in members])
        solver.Add(count == 1 if instance.per_group == "one" else count <= 1)
    if instance.max_items is not None:
        solver.Add(solver.Sum(taken) <= instance.max_items)
    values = zip(instance.values, taken, strict=True)
    solver.Maximize(solver.Sum([value * take for value, take in values]))
    solver.SetNumThreads(1)
    exact = pywraplp.MPSolverParameters()
    exact.SetDoubleParam(exact.RELATIVE_MIP_GAP, 0)
    signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.process_time()
    status = solver.Solve(exact)
    seconds = time.process_time() - start
    if status == solver.OPTIMAL:
        parent.send((round(solver.Objective().Value()), seconds))


def run_rival(rival: str, instance: Knapsack, limit: float) -> tuple[int, float] | None:
    """Solve in a child process, since the solvers' own limits count a busy machine's waiting."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    context = multiprocessing.get_context("fork")
    child = context.Process(target=solve_with_rival, args=(rival, instance, limit, sender))
    child.start()
    sender.close()
    try:
        result: tuple[int, float] | None = receiver.recv()
    except EOFError:
        result = None
    child.join()
    return result


def compare(binary: Path, instance: Knapsack, limit: float) -> list[float | None]:
    answer, seconds = run(binary, "knapsack", asdict(instance), limit)
    items = set(answer["solution"]["items"])
    if not instance.allows(items) or sum(instance.values[i] for i in items) != answer["value"]:
        sys.exit("the packing is invalid")
    times = [seconds]
    for rival in RIVALS:
        result = run_rival(rival, instance, limit)
        if result and not answer["value"] <= result[0] <= answer["solution"]["upper_bound"]:
            sys.exit(f"{rival} has {result[0]}, against {answer['value']}")
        times.append(result and result[1])
    return times


def subset_sums(dice: random.Random) -> Iterator[tuple[str, list[int], int]]:
    cents = [dice.randint(1, 10**6) for _ in range(10_000)]
    yield "10,000 amounts in cents; the sum of 5", cents, sum(cents[:5])
    yield "The same; the sum of 5,000", cents, sum(cents[:5000])
    signed = [amount if dice.random() < 0.9 else -amount for amount in cents]
    yield "The same, a tenth negative", signed, sum(signed[:5])
    whole = [amount - amount % 100 for amount in cents[3:]] + [1025, 2050, 77_725]
    yield "The same, all but 3 in whole dollars; no match", whole, 123_456_789
    narrow = [dice.randint(900_000, 10**6) for _ in range(10_000)]
    yield "The same, all over 9,000.00; no match", narrow, 8_050_000
    vast = [dice.randint(1, 10**30) for _ in range(45)]
    yield "45 amounts of 30 digits; one match", vast, sum(vast[:22])
    yield "The same; no match", vast, sum(vast) // 2


def cell(times: tuple[float | None, ...]) -> str:
    """The median, and how many were solved if not all."""
    median = statistics.median(float("inf") if each is None else each for each in times)
    solved = sum(each is not None for each in times)
    text = "-" if median == float("inf") else f"{median:.3f}"
    return text if solved in (0, len(times)) else f"{text} ({solved})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=5, help="seconds for each solver and case")
    parser.add_argument("--seeds", type=int, default=1, help="instances of each kind")
    parser.add_argument("--only", default="", help="text that a row's name must have")
    parser.add_argument("--binary", type=Path, help="the subproblem command (default: build it)")
    options = parser.parse_args()
    binary = options.binary or build_subproblem()

    print(f"| Seconds | subproblem | {' | '.join(RIVALS)} |")
    print("| --- |" + " ---: |" * (1 + len(RIVALS)))
    for shape, (sizes, rules) in SHAPES.items():
        for kind, valuation in VALUATIONS.items():
            if options.only in (name := f"{shape}; {kind}"):
                cases = (
                    generate(seed, valuation, *sizes, **rules) for seed in range(options.seeds)
                )
                times = zip(*(compare(binary, case, options.limit) for case in cases), strict=True)
                print(f"| {name} | {' | '.join(map(cell, times))} |", flush=True)
    for name, nums, target in subset_sums(random.Random(0)):
        if options.only in f"Subset sum: {name}":
            _, seconds = run(binary, "subset-sum", {"nums": nums, "target": target}, options.limit)
            print(f"| Subset sum: {name} | {cell((seconds,))} | | |", flush=True)


if __name__ == "__main__":
    main()
