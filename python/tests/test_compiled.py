"""`compiled` runs a whole function on the engine, or in Python with one warning."""

import functools
import math
import warnings
from collections import namedtuple

import pytest

from subproblem import FallbackWarning, UnsupportedError, cache, compiled

strict = compiled(strict=True)
MODULUS = 1_000_000_007
Item = namedtuple("Item", "weight value")


def common(a, b):
    dp = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, x in enumerate(a, 1):
        for j, y in enumerate(b, 1):
            dp[i][j] = dp[i - 1][j - 1] + 1 if x == y else max(dp[i - 1][j], dp[i][j - 1])
    return dp[-1][-1], dp[-1]


def longest(nums):
    @cache
    def ending(i):
        return 1 + max((ending(j) for j in range(i) if nums[j] < nums[i]), default=0)

    return max(ending(i) for i in range(len(nums)))


def packed(items, room, *, scale=1):
    @functools.lru_cache(maxsize=None)
    def best(i, left):
        if i == len(items):
            return 0
        take = items[i].value + best(i + 1, left - items[i].weight)
        return max(best(i + 1, left), take if items[i].weight <= left else -math.inf)

    return {"best": best(0, room) * scale % MODULUS, "mean": sum(it.value / 7 for it in items)}


@pytest.mark.parametrize(
    ("function", "args", "keywords"),
    [
        (common, ("ACGT" * 60, "GATTACA" * 40), {}),
        (longest, ([n * n * 31 % 1009 for n in range(400)],), {}),
        (packed, ([Item(n % 7 + 1, n * n % 23) for n in range(30)], 40), {"scale": 10**9}),
    ],
)
def test_it_gives_pythons_answer(function, args, keywords):
    assert repr(strict(function)(*args, **keywords)) == repr(function(*args, **keywords))


def test_changes_to_lists_and_dicts_reach_the_originals_with_their_sharing():
    @strict
    def fill(grid, counts):
        for i in range(len(grid)):
            grid[i][0] += i + 1
        grid.append(grid[0])
        counts["rows"] = fresh = [len(grid)]
        return grid, fresh

    row, counts = [0.5, 1], {"old": 1}
    grid = [row, row, [0, 0]]
    result, fresh = fill(grid, counts)
    assert result is grid and grid[0] is grid[1] is grid[3] is row
    assert (grid, counts) == ([[3.5, 1], [3.5, 1], [3, 0], [3.5, 1]], {"old": 1, "rows": [4]})
    assert counts["rows"] is fresh


def test_a_dict_may_be_changed_while_the_caller_iterates_over_it():
    @strict
    def bump(counts, key):
        counts[key] += 1

    counts = dict.fromkeys("abcd", 0)
    del counts["a"]
    for key in counts:
        bump(counts, key)
    assert counts == dict.fromkeys("bcd", 1)


def test_it_prints_and_raises_once(capsys):
    @compiled
    def share(total, people):
        people.append("me")
        print("sharing", total)
        return total // (len(people) - 1)

    people = []
    with pytest.raises(ZeroDivisionError):
        share(6, people)
    assert people == ["me"]
    assert share(60, people) == 60
    assert capsys.readouterr().out == "sharing 6\nsharing 60\n"


def test_a_method_reads_its_instance_and_calls_another():
    class Stairs:
        steps = 1, 2

        @strict
        def ways(self, n):
            row = [1]
            for i in range(1, n + 1):
                row.append(sum(row[i - step] for step in self.steps if step <= i))
            return row[n]

        @strict
        def twice(self, n):
            return 2 * self.ways(n)

    assert Stairs().twice(90) == 2 * 4660046610375530309


def test_what_it_cannot_carry_back_runs_in_python_with_one_warning():
    calls, seen = 0, set()

    def count(n):
        nonlocal calls
        calls += n

    def note(n):
        seen.add(n)

    for function, reason in (count, "assigns to a variable"), (note, "changes a set"):
        with pytest.raises(UnsupportedError, match=reason):
            strict(function)(1)
        lenient = compiled(function)
        with warnings.catch_warnings(record=True, action="always") as caught:
            lenient(2), lenient(30)
        assert [(it.category, reason in str(it.message)) for it in caught] == [
            (FallbackWarning, True)
        ]
    assert (calls, seen) == (32, {2, 30})


def test_what_only_python_has_is_left_to_it():
    def checked(n):
        if n < 0:
            raise ValueError("negative")

    def caught():
        try:
            checked(-1)
        except Exception as error:
            return str(error)

    def read():
        import sys

        return sys.stdin.readline()

    def named():
        return checked.__name__

    def weight():
        return getattr(checked, "weight", 0)

    for function, reason in (caught, "may catch"), (read, "stdin"):
        with pytest.raises(UnsupportedError, match=reason):
            strict(function)()
    checked.weight = 3
    for function in caught, named, weight:
        with pytest.warns(FallbackWarning):
            assert compiled(function)() == function()


def test_it_caches_nothing():
    rate = [1]

    @strict
    def total(n):
        return sum(rate[0] * i for i in range(n))

    first = total(10)
    rate[0] = 2
    assert (first, total(10)) == (45, 90)
