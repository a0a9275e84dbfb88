"""NumPy's functions that lowering inlines. This file continues `../prelude.py`, and is never run."""

from collections.abc import Sequence
from math import atan2, ceil, exp, floor, inf, log1p
from typing import Any


def wide(number: Any) -> Any:
    """Lowering answers this itself: the number as an int64 or a float64."""
    raise ValueError


def signed(number: Any) -> Any:
    """Lowering answers this itself: the number, which must not be one of NumPy's unsigned ints."""
    raise ValueError


def plain(number: Any) -> Any:
    """Lowering answers this itself: the number as one of Python's."""
    raise ValueError


def has_float(items: Sequence) -> bool:
    return any(isinstance(plain(item), float) for item in items)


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


def least_item(items: Sequence, may_be_floats: bool) -> Any:
    return min(ordered(item) if may_be_floats else item for item in items)


def greatest_item(items: Sequence, may_be_floats: bool) -> Any:
    return max(ordered(item) if may_be_floats else item for item in items)


def sum_of_ints(items: Sequence) -> int:
    total = wide(0)
    for item in items:
        total += signed(item)
    return total


def mean_of_ints(items: Sequence) -> float:
    """NumPy adds them as floats, which is exact in any order while they are small."""
    total = 0
    for item in items:
        assert -(2**30) < int(item) < 2**30
        total += int(item)
    assert len(items) < 2**23
    return wide(total / len(items))


def sum_of_floats(items: Sequence, zero: Any, are_floats: bool, cuts: int) -> float:
    """The items may all turn out to be ints, unless they `are_floats`."""
    if len(items) == 0:
        assert are_floats
        return zero
    assert len(items) <= 8192
    return 0 + sum_by_halves(items, 0, len(items), cuts)


def sum_by_halves(items: Sequence, start: int, count: int, cuts: int) -> float:
    if cuts == 0:
        return sum_in_lanes(items, start, count)
    first = count if count <= 128 else count // 16 * 8
    total = items[start]
    for half in range(1 if count <= 128 else 2):
        size = count - first if half else first
        part = sum_by_halves(items, start + first if half else start, size, cuts - 1)
        total = total + part if half else part
    return total


def sum_in_lanes(items: Sequence, start: int, count: int) -> float:
    """NumPy adds eight floats or more in eight lanes."""
    assert count <= 128
    total, rest = items[start], start + 1
    if count >= 8:
        a, b, c, d = items[start], items[start + 1], items[start + 2], items[start + 3]
        e, f, g, h = items[start + 4], items[start + 5], items[start + 6], items[start + 7]
        rest = start + count - count % 8
        for i in range(start + 8, rest, 8):
            a, b, c, d = a + items[i], b + items[i + 1], c + items[i + 2], d + items[i + 3]
            e, f, g, h = e + items[i + 4], f + items[i + 5], g + items[i + 6], h + items[i + 7]
        total = ((a + b) + (c + d)) + ((e + f) + (g + h))
    for i in range(rest, start + count):
        total += items[i]
    return total


def sum_of_products(left: Sequence, right: Sequence, count: int) -> Any:
    total = 0 + wide(left[0]) * wide(right[0])
    for i in range(1, count):
        total += wide(left[i]) * wide(right[i])
    return total


def numpy_prod(items: Sequence) -> Any:
    product = wide(items[0])
    for i in range(1, len(items)):
        product *= items[i]
    return product


def numpy_searchsorted(items: Sequence, wanted: Any, is_right: bool, rounds: int) -> int:
    """A table needs a counted loop, and bounds on what becomes an index."""
    assert not numpy_isnan(wanted)
    value, low, high = wide(wanted), 0, len(items)
    for _ in range(rounds):
        if low < high:
            middle = min(max((low + high) >> 1, 0), len(items) - 1)
            if items[middle] <= value if is_right else items[middle] < value:
                low = middle + 1
            else:
                high = middle
    assert low >= high
    return wide(min(max(low, 0), len(items)))


def numpy_interp(at: Any, knots: Sequence, values: Sequence, above: int) -> float:
    assert len(knots) == len(values)
    x, below = float(at), max(int(above) - 1, 0)
    x0, y = float(knots[below]), float(values[below])
    if below < len(knots) - 1 and x > x0:
        slope = (float(values[below + 1]) - y) / (float(knots[below + 1]) - x0)
        y = slope * (x - x0) + y
        assert not numpy_isnan(y)
    return wide(y)


def like(x: Any, whole: int) -> Any:
    """It has the type of what was rounded to it, and a zero has its sign."""
    return x * 0 + whole if whole else x * 0


def numpy_floor(number: Any, /) -> Any:
    return like(wide(number), floor(number))


def numpy_ceil(number: Any, /) -> Any:
    return like(wide(number), ceil(number))


def numpy_round(number: Any, /) -> Any:
    return like(wide(number), round(number))


def numpy_rint(number: Any, /) -> float:
    return numpy_round(float(wide(number)))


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
    position, best = 0, items[0]
    for i in range(len(items)):
        item = items[i]
        assert not numpy_isnan(item)
        if item < best if is_least else item > best:
            position, best = i, item
    return wide(position)


def squared_difference(item: Any, centre: float) -> float:
    return (item - centre) * (item - centre)
