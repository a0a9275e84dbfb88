"""`sum` rounds floats as the running Python does, which has changed in 3.12 and in 3.14."""

import random
import sys

import pytest
from support import agrees, matches, strict

FLOATS = [0.1, -0.3, 1 / 3, 1e16, -1e16, 1.0, 0.0, -0.0, 1e-20, 12345.678]
INTS = [0, 1, -7, True, 2**29]
RARE = [2**53 + 1, 2**62, -(2**70), float("inf"), -float("inf"), sys.float_info.max, -1e308]


def sums(cache, choices, start):
    rng = random.Random(1)
    rows = [tuple(rng.choices(choices, k=rng.randrange(7))) for _ in range(300)]

    @cache
    def plain(i):
        return sum(rows[i])

    @cache
    def started(i):
        return sum((number for number in rows[i]), start=start)

    return [(plain(i), started(i)) for i in range(len(rows))]


@agrees
def test_floats(cache):
    return [sums(cache, FLOATS, start) for start in (0, 0.7, -0.0)]


@agrees
def test_floats_and_ints(cache):
    return sums(cache, FLOATS, 3), sums(cache, FLOATS + INTS, 0.7)


@matches
def test_large_numbers(cache):
    return sums(cache, FLOATS + RARE[3:], 0), sums(cache, FLOATS + INTS + RARE, 0)


@matches
def test_other_ways_to_call_it(cache):
    rows = [[0.1] * 10, [1e16, 1.0, -1e16]]

    @cache
    def mapped(n):
        return sum(map(sum, rows)) + max(rows, key=sum)[0]

    @cache
    def from_true(n):
        return sum(rows[0], True)

    return mapped(0), from_true(0)


@pytest.mark.parametrize("zero", [0, 0.0])
def test_a_chance_gets_a_table(zero):
    @strict
    def chance(left):
        if left <= 0:
            return 1.0 if left == 0 else zero
        return sum(chance(left - roll) for roll in range(1, 7)) / 6

    expected = [zero] * 5 + [1.0]
    for _ in range(200_000):
        expected.append(sum(expected[:-7:-1]) / 6)
    assert chance(200_000) == expected[-1]
    assert chance.report().strategy == "table"
    assert chance.explain(9).value == expected[14]
