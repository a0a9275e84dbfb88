"""Write the arguments of the workloads in shortcuts/ to FOLDER/<workload>.json."""

import argparse
import json
import random
from itertools import accumulate
from pathlib import Path

from inputs import Arguments, integers

# `tenth` has a tenth of the states of `large`.
SIZES = ("small", "tenth", "large")


def workloads(size: str) -> dict[str, Arguments]:
    """One stream of random numbers serves them all, so their order matters."""
    rng = random.Random(f"shortcuts/{size}")

    def pick(*choices: int) -> int:
        return choices[SIZES.index(size)]

    def matrix(high: int) -> list[list[int]]:
        return [integers(rng, pick(300, 10_000, 100_000), 1, high) for _ in range(20)]

    length, kinds = pick(1_500, 100_000, 1_000_000), pick(20, 500, 500)
    return {
        "candies": {
            "limits": integers(rng, pick(20, 1_000, 1_000), 0, pick(300, 5_000, 50_000)),
            "sweets": pick(500, 10_000, 100_000),
        },
        "ups_and_downs": {
            "pattern": "".join("<>"[k] for k in integers(rng, pick(200, 4_743, 15_000), 0, 1))
        },
        "buy_and_sell": {
            "prices": integers(rng, pick(400, 10_000, 100_000), 1, 10_000),
            "trades": pick(15, 2_000, 2_000),
        },
        "row_by_row": {"points": matrix(100_000)},
        "long_jumps": {
            "squares": integers(rng, length, -10_000, 100),
            "reach": pick(200, 30_000, 300_000),
        },
        "painted_houses": {"costs": matrix(10**6)},
        "flowers": {
            "heights": integers(rng, length, 1, 10**9),
            "beauty": integers(rng, length, 1, 10**9),
        },
        "same_step": {"nums": integers(rng, length, 0, pick(50, 2_000, 20_000)), "step": 3},
        "costly_leaps": {
            "heights": list(accumulate(integers(rng, length, 1, 40))),
            "fee": pick(10**5, 10**10, 10**10),
        },
        "even_groups": {
            "loads": integers(rng, pick(400, 10_000, 100_000), 1, 400),
            "groups": pick(12, 300, 300),
        },
        "limited_stock": {
            "weights": integers(rng, kinds, 1, pick(20, 60, 60)),
            "values": integers(rng, kinds, 1, 1_000),
            "stock": integers(rng, kinds, 1, pick(100, 2_000, 20_000)),
            "capacity": pick(1_500, 40_000, 400_000),
        },
        "merge_piles": {"piles": integers(rng, pick(150, 1_897, 6_000), 1, 100_000)},
        "page_breaks": {
            "blocks": integers(rng, length, 1, 100),
            "height": pick(9_000, 10**6, 10**7),
        },
    }


def write(size: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, arguments in workloads(size).items():
        (folder / f"{name}.json").write_text(json.dumps(arguments) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    write(options.size, options.folder)


if __name__ == "__main__":
    main()
