"""Build the programs that are compared, and measure one run of a whole process."""

import hashlib
import json
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
SCRATCH = ROOT / "target" / "bench"

PACKAGE_MAIN = """

import json
import sys

with open(sys.argv[1], encoding="utf-8") as arguments:
    print(json.dumps(solve(**json.load(arguments))))
"""


class RunError(Exception):
    """A process failed, or gave a wrong answer."""


@dataclass(frozen=True)
class Measurement:
    output: Any
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def build_subproblem() -> Path:
    subprocess.run(["cargo", "build", "--release", "--bin", "subproblem"], cwd=ROOT, check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "subproblem"


def build_cpp(source: Path) -> Path:
    """Compile a file, unless the same text has been compiled the same way before."""
    compiler = [os.environ.get("CXX", "g++"), "-std=c++17", "-O3", "-march=native"]
    header = BENCH / "workloads" / "bench.hpp"
    recipe = " ".join(compiler) + header.read_text() + source.read_text()
    binary = SCRATCH / f"{source.stem}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if not binary.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        subprocess.run([*compiler, str(source), "-o", str(binary)], check=True)
    return binary


def build_package_script(source: Path) -> Path:
    """A workload as a user would run it in CPython, with only the import of `cache` changed."""
    text = source.read_text().replace("from functools import cache", "from subproblem import cache")
    script = SCRATCH / f"{source.parent.name}.py"
    script.write_text(text + PACKAGE_MAIN)
    return script


def measure(command: list[str], timeout: int) -> Measurement:
    """Run a command that prints JSON."""
    launcher = build_cpp(BENCH / "measure.cpp")
    with tempfile.NamedTemporaryFile("r") as report:
        finished = subprocess.run(
            [str(launcher), report.name, str(timeout), *command],
            capture_output=True,
            text=True,
            check=False,
        )
        if finished.returncode == 128 + signal.SIGALRM:
            raise RunError(f"took over {timeout} s")
        if finished.returncode != 0:
            reason = finished.stderr.strip().partition("\n")[0]
            raise RunError(f"exit status {finished.returncode}: {reason}")
        wall, cpu, peak = report.read().split()
    return Measurement(json.loads(finished.stdout), float(wall), float(cpu), int(peak))
