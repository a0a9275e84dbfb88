"""Print subproblem's time and peak memory beside those of hand-written C++ and of CPython.

Whole processes run in turns, every answer is checked, and the fastest run of each is kept.
"""

import argparse
import json
import math
import statistics
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import inputs
from processes import (
    BENCH,
    SCRATCH,
    Measurement,
    RunError,
    build_cpp,
    build_package_script,
    build_subproblem,
    measure,
)

CPP = "C++"
CPYTHON = "CPython"
PACKAGE = "Package"
START_UP = "Start-up"
PLAIN_SPELLING = "recurrence"
# A jump makes this one logarithmic, so its ratio says nothing about the speed of loops.
LEFT_OUT_OF_MEAN = "knight_dialer"


@dataclass
class Contender:
    """One command on one workload, and how it did."""

    name: str
    command: list[str]
    times: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    strategies: list[str] = field(default_factory=list)
    failure: str | None = None

    @property
    def seconds(self) -> float:
        return min(self.times, default=math.inf)

    def run(self, expected: object, options: argparse.Namespace) -> None:
        try:
            self.record(measure(self.command, options.timeout), expected, options.clock)
        except RunError as error:
            self.failure = str(error)

    def record(self, run: Measurement, expected: object, clock: str) -> None:
        answer = run.output
        if isinstance(answer, dict):
            self.strategies = sorted({function["strategy"] for function in answer["functions"]})
            if any(loop["compiled_rounds"] for loop in answer.get("loops", [])):
                self.strategies.append("loops")
            answer = answer["value"]
        if not same_answer(answer, expected):
            raise RunError(f"WRONG ANSWER: {answer!r}, not {expected!r}")
        self.times.append(run.cpu_seconds if clock == "cpu" else run.wall_seconds)
        self.peak_bytes = max(self.peak_bytes, run.peak_bytes)

    def cells(self) -> list[str]:
        if self.failure:
            return ["failed", "-"]
        return [f"{self.seconds:.4f}", f"{self.peak_bytes / 2**20:.0f}"]


def same_answer(actual: object, expected: object) -> bool:
    """Floats get a tolerance, because the C++ and some spellings add in another order."""
    if isinstance(actual, float) and isinstance(expected, float):
        return math.isclose(actual, expected, rel_tol=1e-9)
    return type(actual) is type(expected) and actual == expected


def our_contenders(folder: Path, arguments: str, options: argparse.Namespace) -> list[Contender]:
    sources = sorted(folder.glob("*.py"), key=lambda path: (path.stem != PLAIN_SPELLING, path))
    flags = ["--input", arguments, "--json", "--threads", str(options.threads)]
    flags += ["--strategy", options.strategy]
    return [
        Contender(source.stem, [str(options.binary), "run", str(source), "solve", *flags])
        for source in sources
        if not options.spellings or source.stem in options.spellings
    ]


def rival_contender(name: str, folder: Path, arguments: str, spelling: str) -> Contender:
    if name == CPP:
        return Contender(name, [str(build_cpp(folder / "baseline.cpp")), arguments])
    source = folder / f"{spelling}.py"
    if name == PACKAGE:
        return Contender(name, [sys.executable, str(build_package_script(source)), arguments])
    return Contender(name, [sys.executable, str(BENCH / "run_python.py"), str(source), arguments])


def start_up_contender(answer: object) -> Contender:
    """A script with the imports of the package's, but for subproblem, that is told the answer."""
    program = "import json, sys; print(json.dumps(json.loads(sys.argv[1])))"
    return Contender(START_UP, [sys.executable, "-c", program, json.dumps(answer)])


def race(workload: str, options: argparse.Namespace) -> tuple[list[Contender], list[Contender]]:
    """Run our spellings and their rivals in turns, so that a noisy moment hits them all."""
    folder = BENCH / "workloads" / workload
    arguments = str(inputs.write(workload, inputs.Size[options.size], SCRATCH / options.size))
    expected: Any = json.loads((BENCH / "expected.json").read_text())[workload][options.size]
    ours = our_contenders(folder, arguments, options)
    spelling = ours[0].name if len(ours) == 1 else PLAIN_SPELLING
    rivals = [rival_contender(name, folder, arguments, spelling) for name in options.rivals if ours]
    if rivals and PACKAGE in options.rivals:
        rivals.append(start_up_contender(expected))
    for _ in range(options.repeats):
        for contender in ours + rivals:
            if not contender.failure:
                contender.run(expected, options)
    return ours, rivals


def print_row(cells: list[str]) -> None:
    name, strategy, *figures = cells
    padded = [name.ljust(36), strategy.ljust(9), *(figure.rjust(11) for figure in figures)]
    print(f"| {' | '.join(padded)} |", flush=True)


def print_header(rivals: list[str]) -> None:
    titles = ["Ours s", "Ours MB"]
    for rival in rivals:
        titles += [f"{rival} s", f"{rival} MB", "Speed-up"]
    if PACKAGE in rivals:
        titles += [f"{START_UP} s", "Over both", "Median"]
    print_row(["Workload", "Strategy", *titles])
    print_row(["---", "---", *["---:"] * len(titles)])


def package_cells(package: Contender, ours: Contender, start_up: Contender) -> list[str]:
    """The package's time over the other two together: of the fastest runs, and of the median round.

    The second is steadier, since a round's three runs share the machine's state.
    """
    if package.failure or ours.failure or start_up.failure:
        return ["-"] * 3
    rounds = zip(package.times, ours.times, start_up.times)
    median = statistics.median(whole / (first + second) for whole, first, second in rounds)
    fastest = package.seconds / (ours.seconds + start_up.seconds)
    return [f"{start_up.seconds:.4f}", f"{fastest:.2f}", f"{median:.2f}"]


def print_workload(
    workload: str, ours: list[Contender], rivals: list[Contender], speedups: dict[str, list[float]]
) -> None:
    by_name = {rival.name: rival for rival in rivals}
    start_up = by_name.pop(START_UP, None)
    for spelling in ours:
        name = workload if spelling.name == PLAIN_SPELLING else f"{workload}/{spelling.name}"
        cells = [name, "+".join(spelling.strategies), *spelling.cells()]
        for rival in by_name.values():
            if spelling.failure or rival.failure:
                cells += [*rival.cells(), "-"]
                continue
            speedup = rival.seconds / spelling.seconds
            cells += [*rival.cells(), f"{speedup:.2f}"]
            if workload != LEFT_OUT_OF_MEAN:
                speedups.setdefault(rival.name, []).append(speedup)
        if start_up:
            cells += package_cells(by_name[PACKAGE], spelling, start_up)
        print_row(cells)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help="default: all")
    add("--size", choices=inputs.Size.__members__, default="small", help="see README.md")
    add("--spellings", nargs="*", default=[PLAIN_SPELLING], help="file stems; alone, means all")
    add(
        "--rivals",
        nargs="*",
        choices=[CPP, CPYTHON, PACKAGE],
        help="default: C++, and CPython at small",
    )
    add("--threads", type=int, default=1, help="default: 1")
    add("--strategy", default="auto")
    add("--repeats", type=int, default=3, help="default: 3")
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    add("--timeout", type=int, default=120, help="whole seconds for each run (default: 120)")
    add("--binary", type=Path, help="default: build the release binary")
    options = parser.parse_args()

    available = inputs.workloads_at(inputs.Size[options.size])
    if unknown := [name for name in options.workloads if name not in available]:
        parser.error(f"no {unknown[0]} at this size; choose from {', '.join(available)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    options.workloads = options.workloads or available
    if options.rivals is None:
        options.rivals = [CPP, CPYTHON] if options.size == "small" else [CPP]
    options.binary = options.binary or build_subproblem()
    return options


def main() -> int:
    options = parse_options()
    speedups: dict[str, list[float]] = {}
    failures = []
    print_header(options.rivals)
    for workload in options.workloads:
        ours, rivals = race(workload, options)
        print_workload(workload, ours, rivals, speedups)
        failures += [f"{workload}/{c.name}: {c.failure}" for c in ours + rivals if c.failure]
    print()
    for rival, ratios in speedups.items():
        print(
            f"Speed-up over {rival}: geometric mean {statistics.geometric_mean(ratios):.2f},"
            f" least {min(ratios):.2f} ({len(ratios)} rows, without {LEFT_OUT_OF_MEAN})"
        )
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
