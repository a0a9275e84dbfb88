"""NumPy's functions that lowering inlines. This file continues `../prelude.py`, and is never run."""

from collections.abc import Sequence
from math import atan2, exp, log1p
from typing import Any


def wide(number: Any) -> Any:
    """Lowering answers this itself: the number as an int64 or a float64."""
    raise ValueError


def numpy_logaddexp(a: float, b: float, /) -> float:
    x, y = float(wide(a)), float(wide(b))
    if x == y:
        return wide(x + 0.6931471805599453)
    return wide(max(x, y) + log1p(exp(-abs(x - y))))


def ordered(x: float) -> float:
    """Where there is a NaN, or zeros of both signs, NumPy's choice depends on the processor."""
    if not abs(x) > 0:
        assert atan2(x, -1.0) > 0
    return x


def least_item(items: Sequence, are_floats: bool) -> Any:
    return min(ordered(wide(item)) if are_floats else wide(item) for item in items)


def greatest_item(items: Sequence, are_floats: bool) -> Any:
    return max(ordered(wide(item)) if are_floats else wide(item) for item in items)


def sum_in_order(items: Sequence, zero: Any) -> Any:
    total = wide(zero)
    for item in items:
        total += wide(item)
    return total


def sum_in_pairs(items: Sequence) -> float:
    """NumPy adds eight floats or more in eight lanes. Above 128 it first cuts them in halves."""
    count = len(items)
    if count < 8:
        return sum_in_order(items, 0.0)
    assert count <= 128
    a, b, c, d = wide(items[0]), wide(items[1]), wide(items[2]), wide(items[3])
    e, f, g, h = wide(items[4]), wide(items[5]), wide(items[6]), wide(items[7])
    for i in range(8, count - count % 8, 8):
        a, b, c, d = a + items[i], b + items[i + 1], c + items[i + 2], d + items[i + 3]
        e, f, g, h = e + items[i + 4], f + items[i + 5], g + items[i + 6], h + items[i + 7]
    total = ((a + b) + (c + d)) + ((e + f) + (g + h))
    for i in range(count - count % 8, count):
        total += items[i]
    return 0.0 + total
