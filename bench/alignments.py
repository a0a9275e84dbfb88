"""Time three alignments of random strings, beside rapidfuzz, which must be installed."""

import argparse
import json
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from rapidfuzz.distance import LCSseq, Levenshtein

Rival = Callable[[str, str], int]

SOURCE = """
def solve(a, b):
    def f(i, j):
        if i == 0 or j == 0:
            return {border}
        same = a[i - 1] == b[j - 1]
        return {inside}

    return f(len(a), len(b))
"""
ALIGNMENTS: list[tuple[str, str, str, Rival | None]] = [
    (
        "Common subsequence",
        "0",
        "f(i - 1, j - 1) + 1 if same else max(f(i - 1, j), f(i, j - 1))",
        LCSseq.similarity,
    ),
    (
        "Edit distance",
        "i + j",
        "min(f(i - 1, j) + 1, f(i, j - 1) + 1, f(i - 1, j - 1) + (not same))",
        Levenshtein.distance,
    ),
    (
        "Scores 2, -3 and -5",
        "-5 * (i + j)",
        "max(f(i - 1, j) - 5, f(i, j - 1) - 5, f(i - 1, j - 1) + (2 if same else -3))",
        None,
    ),
]
ALPHABETS = ["ACGT", "abcdefghijklmnopqrstuvwxyz"]
REPEATS = 5


def processor_time() -> float:
    """The seconds that this process and its finished children have run for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def fastest(solve: Rival, a: str, b: str) -> tuple[float, int]:
    """The least time of a few runs, and the answer."""
    runs = []
    for _ in range(REPEATS):
        start = processor_time()
        answer = solve(a, b)
        runs.append((processor_time() - start, answer))
    return min(runs)


def command(binary: str, program: Path) -> Rival:
    def solve(a: str, b: str) -> int:
        arguments = [binary, "run", str(program), "solve", "--input", "-", "--threads", "1"]
        strings = json.dumps({"a": a, "b": b})
        return int(subprocess.check_output(arguments, input=strings, text=True))

    return solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/subproblem")
    parser.add_argument("--length", type=int, default=80_000)
    options = parser.parse_args()
    rng = random.Random(0)
    print("| Alignment | Letters | Ours | rapidfuzz |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "alignment.py")
        for name, border, inside, rival in ALIGNMENTS:
            program.write_text(SOURCE.format(border=border, inside=inside))
            for alphabet in ALPHABETS:
                a, b = ("".join(rng.choices(alphabet, k=options.length)) for _ in range(2))
                ours, answer = fastest(command(options.binary, program), a, b)
                theirs, expected = fastest(rival, a, b) if rival else (None, answer)
                if answer != expected:
                    raise SystemExit(f"{name}: we give {answer}, and rapidfuzz {expected}")
                beside = f"{theirs:.3f}" if theirs else ""
                print(f"| {name} | {len(alphabet)} | {ours:.3f} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
