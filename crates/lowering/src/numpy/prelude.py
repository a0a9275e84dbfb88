"""NumPy's functions that lowering inlines. This file continues `../prelude.py`, and is never run."""

from collections.abc import Sequence
from math import atan2, ceil, exp, floor, inf, log1p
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


def whole_float(x: float, whole: int) -> float:
    """A zero has the sign of what was rounded to it."""
    return wide(float(whole) if whole else x * 0.0)


def numpy_floor(number: float, /) -> float:
    x = float(wide(number))
    return whole_float(x, floor(x))


def numpy_ceil(number: float, /) -> float:
    x = float(wide(number))
    return whole_float(x, ceil(x))


def numpy_rint(number: float, /) -> float:
    x = float(wide(number))
    return whole_float(x, round(x))


def numpy_sign(number: Any, /) -> Any:
    x = wide(number)
    return wide(1 if x > 0 else -1 if x < 0 else 0)


def numpy_float_sign(number: float, /) -> float:
    assert not numpy_isnan(number)
    return wide(float(numpy_sign(number)))


def numpy_isfinite(number: Any, /) -> bool:
    return abs(float(number)) < inf


def numpy_isinf(number: Any, /) -> bool:
    return abs(float(number)) == inf


def numpy_isnan(number: Any, /) -> bool:
    return not abs(float(number)) <= inf


def numpy_isclose(left: Any, right: Any, rtol: float, atol: float, /) -> bool:
    a, b = float(wide(left)), float(wide(right))
    return a == b or abs(b) < inf and abs(a - b) <= float(wide(atol)) + float(wide(rtol)) * abs(b)


def position_of_best(items: Sequence, is_least: bool) -> Any:
    position, best = 0, wide(items[0])
    for i in range(len(items)):
        item = wide(items[i])
        assert not numpy_isnan(item)
        if item < best if is_least else item > best:
            position, best = i, item
    return wide(position)


def variance(items: Sequence, centre: float) -> float:
    squares = [(item - centre) * (item - centre) for item in items]
    return sum_in_pairs(squares) / len(items)
