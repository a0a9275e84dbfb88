"""Time a workload's value beside its path or its table, and print the CPU seconds as JSON.

The workload is run with `cache` wrapped, to find the last call that its `solve` makes.
"""

import argparse
import functools
import json
import resource
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import subproblem


def last_call(folder: Path, size: str) -> tuple[subproblem.Cached[Any], tuple[Any, ...]]:
    """The recursion, with nothing solved, and the arguments of the last call from outside."""
    calls = []

    def recording(function: Callable[..., Any]) -> Callable[..., float]:
        def record(*args: Any) -> float:
            calls.append((function, record, args))
            return 0.0

        return record

    with mock.patch.object(functools, "cache", recording):
        solve = runpy.run_path(str(folder / "recurrence.py"))["solve"]
    solve(**runpy.run_path(str(folder / "inputs.py"))["arguments"](size))
    function, record, args = calls[-1]
    cached = subproblem.cache(threads=1)(function)
    # It may reach itself only through a helper.
    cells = [*(function.__closure__ or ())]
    for cell in cells:
        if cell.cell_contents is record:
            cell.cell_contents = cached
        else:
            inner = getattr(cell.cell_contents, "__closure__", None) or ()
            cells += [other for other in inner if not any(other is known for known in cells)]
    return cached, args


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("size", choices=["small", "large"])
    parser.add_argument("output", choices=["value", "path", "table"])
    given = parser.parse_args()
    cached, args = last_call(given.folder, given.size)
    start = time.process_time()
    if given.output == "value":
        cached(*args)
        rows = 1
    elif given.output == "path":
        rows = len(cached.solutions(*args)[0])
    else:
        rows = len(cached.table(*args).columns["value"])
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(json.dumps({"rows": rows, "seconds": seconds, "megabytes": megabytes}))


if __name__ == "__main__":
    main()
