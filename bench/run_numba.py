"""Run a workload's loops under Numba: the answer on stdout, the seconds in solve on stderr.

The loops are not rewritten for Numba. Lists among the arguments become arrays, and those among the
globals tuples, since it takes no others.
"""

import argparse
import importlib
import json
import runpy
import sys
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loops", help="a workload's loops.py")
    parser.add_argument("arguments", type=Path, help="its arguments, from inputs.py")
    options = parser.parse_args()
    numba, numpy = importlib.import_module("numba"), importlib.import_module("numpy")
    solve = runpy.run_path(options.loops)["solve"]
    lists = {name: value for name, value in solve.__globals__.items() if isinstance(value, list)}
    solve.__globals__.update({name: tuple(value) for name, value in lists.items()})
    arguments = [
        numpy.array(value) if isinstance(value, list) else value
        for value in json.loads(options.arguments.read_text()).values()
    ]

    compiled = numba.njit(solve)
    compiled.compile(tuple(map(numba.typeof, arguments)))
    start = time.process_time()
    answer = compiled(*arguments)
    elapsed = time.process_time() - start
    print(json.dumps(answer))
    print(f"{elapsed:.6f}", file=sys.stderr)


if __name__ == "__main__":
    main()
