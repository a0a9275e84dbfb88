"""Have CPython confirm the answers to random programs.

The test that writes the record also checks that every strategy gives the recorded answer:

    FUZZ_COUNT=1000 FUZZ_RECORD=$PWD/target/random.jsonl cargo test --test engine random
    python3 scripts/confirm_random.py target/random.jsonl
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from deep_stack import run_deeply

# Starts the lines that memoise a plain recursion, which CPython would otherwise never finish.
FOR_CPYTHON = "# cpython: "
# How subproblem reports a recursion that never ends, where CPython runs out of stack.
CYCLE = "a state depends on itself"
# Deeper than any random program that ends, and well within the stack.
RECURSION_LIMIT = 200_000


def answer(source: str) -> str:
    """The `repr` of `solve()`, or the last line of its traceback."""
    namespace: dict[str, Any] = {}
    exec(source.replace(FOR_CPYTHON, ""), namespace)
    try:
        return repr(namespace["solve"]())
    except RecursionError:
        return CYCLE
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Have CPython confirm a FUZZ_RECORD file.")
    parser.add_argument("record", type=Path)
    confirmed = failed = 0
    sys.setrecursionlimit(RECURSION_LIMIT)
    with parser.parse_args().record.open(encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            expected = answer(case["source"])
            if expected == case["answer"] or expected == CYCLE == case["answer"].split(":")[0]:
                confirmed += 1
            else:
                failed += 1
                print(f"seed {case['seed']}\n  CPython {expected:.200}")
                print(f"     ours {case['answer']:.200}")
    print(f"CPython confirms {confirmed} of {confirmed + failed} random programs")
    return 1 if failed or not confirmed else 0


if __name__ == "__main__":
    sys.exit(run_deeply(main))
