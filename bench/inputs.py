"""Write every workload's arguments to FOLDER/<workload>.json."""

import argparse
import json
import math
import random
from collections.abc import Callable
from enum import IntEnum
from pathlib import Path

Arguments = dict[str, object]


class Size(IntEnum):
    """A position in the tuples of dimensions below.

    `tenth` has a tenth of the cells of `large`, and `huge` ten times as many.
    """

    small = 0
    tenth = 1
    large = 2
    huge = 3


def between(rng: random.Random, low: int, high: int) -> int:
    """Draw from low..high with random(), whose sequence Python keeps across versions."""
    return low + int(rng.random() * (high - low + 1))


def integers(rng: random.Random, count: int, low: int, high: int) -> list[int]:
    return [between(rng, low, high) for _ in range(count)]


def knapsack(rng: random.Random, size: Size) -> Arguments:
    count, capacity = ((150, 9_000), (1_265, 126_500), (4_000, 400_000), (12_650, 1_265_000))[size]
    weights = integers(rng, count, 1, 400)
    values = [weight + between(rng, 1, 200) for weight in weights]
    return {"weights": weights, "values": values, "capacity": capacity}


def coin_change(rng: random.Random, size: Size) -> Arguments:
    count, amount = ((25, 300_000), (300, 500_000), (300, 5_000_000), (300, 50_000_000))[size]
    return {"coins": sorted(set(integers(rng, count, 7, 5_000))), "amount": amount}


def rod_cutting(rng: random.Random, size: Size) -> Arguments:
    length = (5_000, 15_800, 50_000, 158_000)[size]
    # A handling fee per piece keeps the shortest pieces from always winning.
    prices = [max(1, between(rng, 900 * k, 1_100 * k) - 500) for k in range(1, length + 1)]
    return {"prices": prices}


def partition(rng: random.Random, size: Size) -> Arguments:
    """Use parity so that `or` cannot stop the recursion early.

    Half the total is odd. The small input has only even numbers: the answer is
    false. The others start with two odd numbers: the answer is true, but only
    after every subset that holds both has failed.
    """
    count, top = ((200, 150), (632, 1_000), (2_000, 1_000), (6_325, 1_000))[size]
    nums = [2 * half for half in integers(rng, count, 1, top)]
    if size != Size.small:
        nums[0] += 1
        nums[1] += 1
    if sum(nums) % 4 == 0:
        nums[-1] += 2
    return {"nums": nums}


def grid_traveler(_rng: random.Random, size: Size) -> Arguments:
    rows, cols = ((1_100, 1_200), (7_600, 7_900), (24_000, 25_000), (76_000, 79_000))[size]
    return {"rows": rows, "cols": cols}


def knight_dialer(_rng: random.Random, size: Size) -> Arguments:
    return {"n": (80_000, 8_000_000, 80_000_000, 800_000_000)[size]}


def knight_probability(_rng: random.Random, size: Size) -> Arguments:
    n, moves = ((50, 330), (186, 1_857), (400, 4_000), (862, 8_620))[size]
    return {"n": n, "moves": moves, "row": n // 2, "col": n // 3}


def ways_to_stay(_rng: random.Random, size: Size) -> Arguments:
    steps, length = ((2_000, 650), (15_800, 4_750), (50_000, 15_000), (158_000, 47_500))[size]
    return {"steps": steps, "length": length}


def lis(rng: random.Random, size: Size) -> Arguments:
    return {"nums": integers(rng, (6_000, 15_800, 50_000, 158_000)[size], 0, 10**9)}


def edit_distance(rng: random.Random, size: Size) -> Arguments:
    length = (1_300, 6_960, 22_000, 69_600)[size]
    a, b = ("".join("ACGT"[i] for i in integers(rng, length, 0, 3)) for _ in range(2))
    return {"a": a, "b": b}


def matrix_chain(rng: random.Random, size: Size) -> Arguments:
    return {"dims": integers(rng, (261, 837, 1_801, 3_879)[size], 10, 2_000)}


def tsp(rng: random.Random, size: Size) -> Arguments:
    cities = [integers(rng, 2, 0, 10_000) for _ in range((16, 19, 22)[size])]
    dist = [[math.isqrt((x - u) ** 2 + (y - v) ** 2) for u, v in cities] for x, y in cities]
    return {"dist": dist}


def sparse_divide(rng: random.Random, size: Size) -> Arguments:
    divisors = [2, 3, 5, 7, 11, 13, 17, 19][: (7, 8, 8)[size]]
    n = (9_876_543_210_987_654, 987_654_321_098, 98_765_432_109_876_543)[size]
    fees = [40 * divisor.bit_length() + between(rng, 0, 20) for divisor in divisors]
    return {"n": n, "divisors": divisors, "fees": fees}


def trades(rng: random.Random, size: Size) -> Arguments:
    days, limit = ((4_000, 150), (63_200, 1_580), (200_000, 5_000), (632_000, 15_800))[size]
    return {"prices": integers(rng, days, 1, 1_000), "limit": limit}


def frog(rng: random.Random, size: Size) -> Arguments:
    stones, reach = ((20_000, 300), (126_500, 1_265), (400_000, 4_000), (1_265_000, 12_650))[size]
    return {"heights": integers(rng, stones, 1, 10**6), "reach": reach}


WORKLOADS: dict[str, Callable[[random.Random, Size], Arguments]] = {
    workload.__name__: workload
    for workload in (
        knapsack,
        coin_change,
        rod_cutting,
        partition,
        grid_traveler,
        knight_dialer,
        knight_probability,
        ways_to_stay,
        lis,
        edit_distance,
        matrix_chain,
        tsp,
        sparse_divide,
        trades,
        frog,
    )
}


def workloads_at(size: Size) -> list[str]:
    """The workloads that have this size. Two can't be scaled by an even factor of ten."""
    missing = ("tsp", "sparse_divide") if size == Size.huge else ()
    return [name for name in WORKLOADS if name not in missing]


def write(workload: str, size: Size, folder: Path) -> Path:
    """Write one workload's arguments into the folder, and give the file's path."""
    arguments = WORKLOADS[workload](random.Random(f"{workload}/{size.name}"), size)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{workload}.json"
    path.write_text(json.dumps(arguments) + "\n")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=Size.__members__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    size = Size[options.size]
    for workload in workloads_at(size):
        write(workload, size, options.folder)


if __name__ == "__main__":
    main()
