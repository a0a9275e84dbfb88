"""Print subproblem's time on the naive recurrences of shortcuts/, beside an expert's C++."""

import argparse
import json
import statistics
import sys
from pathlib import Path

import shortcut_inputs
from compare import (
    CPP,
    PLAIN_SPELLING,
    our_contenders,
    print_header,
    print_workload,
    rival_contender,
)
from processes import BENCH, SCRATCH, build_subproblem

SUITE = BENCH / "shortcuts"
EXPECTED = json.loads((SUITE / "expected.json").read_text())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help="default: all")
    add("--size", choices=shortcut_inputs.SIZES, default="large", help="default: large")
    add("--spellings", nargs="*", default=[PLAIN_SPELLING], help="file stems; alone, means all")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    add("--timeout", type=int, default=60, help="whole seconds for each run (default: 60)")
    add("--binary", type=Path, help="default: build the release binary")
    parser.set_defaults(threads=1, strategy="auto")
    options = parser.parse_args()
    if unknown := [name for name in options.workloads if name not in EXPECTED]:
        parser.error(f"no {unknown[0]}; choose from {', '.join(EXPECTED)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    options.binary = options.binary or build_subproblem()
    return options


def main() -> int:
    options = parse_options()
    inputs = SCRATCH / "shortcuts" / options.size
    shortcut_inputs.write(options.size, inputs)
    speedups: dict[str, list[float]] = {}
    failures = []
    print_header([CPP])
    for workload in options.workloads or EXPECTED:
        folder, arguments = SUITE / workload, str(inputs / f"{workload}.json")
        ours = our_contenders(folder, arguments, options)
        contenders = [*ours, rival_contender(CPP, folder, arguments, PLAIN_SPELLING)]
        for contender in contenders * options.repeats:
            if not contender.failure:
                contender.run(EXPECTED[workload][options.size], options)
        print_workload(workload, ours, contenders[-1:], speedups)
        failures += [f"{workload}/{c.name}: {c.failure}" for c in contenders if c.failure]
    for ratios in speedups.values():
        mean = statistics.geometric_mean(ratios)
        print(f"\nSpeed-up over C++: geometric mean {mean:.2f}, least {min(ratios):.2f}")
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
