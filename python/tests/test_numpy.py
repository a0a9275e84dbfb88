"""Arrays as data. Their items are NumPy's numbers, which have types and wrap around."""

import numpy as np
import pytest
from support import agrees, matches, steps_aside, strict

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def knapsack(cache, weights, values):
    @cache
    def best(i, room):
        if i == len(weights):
            return 0
        if weights[i] > room:
            return best(i + 1, room)
        return max(best(i + 1, room), values[i] + best(i + 1, room - weights[i]))

    return best


@agrees
def test_a_result_has_numpys_type(cache):
    weights = np.array([5, 4, 6, 4])
    whole = knapsack(cache, weights, np.array([10, 40, 30, 50]))
    real = knapsack(cache, weights, np.array([0.1, 0.2, 0.7, 0.4]))
    return whole(0, 10), whole(0, weights.sum()), real(0, 14)


@matches
def test_a_base_case_may_be_a_plain_number(cache):
    best = knapsack(cache, np.array([5, 4]), np.array([10, 0]))
    return best(0, 9), best(0, 1), best(0, 4)


def test_arrays_get_a_table():
    numbers = np.arange(300) * 37 % 91 + 1
    best = knapsack(strict, numbers, numbers[::-1])
    expected = knapsack(strict, numbers.tolist(), numbers[::-1].tolist())(0, 5000)
    assert (best(0, 5000), type(best(0, 5000))) == (expected, np.int64)
    assert best.report().strategy == "table"


@agrees
def test_a_matrix(cache):
    grid, walls = np.arange(12).reshape(3, 4) % 5, np.eye(3, 4, 2, dtype=bool)

    @cache
    def least(r, c):
        rows, cols = grid.shape
        if r == rows or c == cols or walls[r, c]:
            return float("inf")
        if r == rows - 1 and c == grid.shape[1] - 1:
            return grid[r][c]
        return grid[r, c] + min(least(r + 1, c), least(r, c + 1))

    return least(0, 0)


@agrees
def test_narrow_items_may_be_compared_or_converted(cache):
    a, b = np.array([1, 2, 200, 4], np.uint8), np.array([200, 4, 9], np.int32)

    @cache
    def common(i, j):
        if i < 0 or j < 0:
            return 0
        if a[i] == b[j]:
            return int(a[i]) * 2 + common(i - 1, j - 1)
        return max(common(i - 1, j), common(i, j - 1))

    return common(3, 2)


def test_an_array_may_be_an_argument():
    @strict
    def total(row, i):
        return row[i] + total(row, i - 1) if i >= 0 else 0

    row = np.array([1, 2, 3])
    assert total(row, 2) == 6
    row[0] = 10
    assert total(row, 2) == 15


@matches
def test_a_change_through_a_view(cache):
    memory = np.array([5, 4, 6, 4, 10, 40, 30, 50])
    best = knapsack(cache, memory[:4], memory[4:])
    first = best(0, 10)
    memory[-1] = 1
    return first, [best(0, room) for room in range(20)]


def power(cache, row, modulus=None):
    @cache
    def plain(i):
        return row[i] * plain(i - 1) if i else row[0]

    @cache
    def reduced(i):
        return row[i] * reduced(i - 1) % modulus if i else row[0]

    return (reduced if modulus else plain)(len(row) - 1)


@steps_aside("wrap around")
def test_int64_wraps_around(cache):
    return power(cache, np.full(50, 7))


@steps_aside("wrap around")
def test_narrow_arithmetic_wraps_around(cache):
    return power(cache, np.full(5, 7, np.uint8))


@steps_aside("wrap around")
def test_a_product_wraps_around_before_its_remainder(cache):
    return power(cache, np.full(9, 10**12 + 1), 10**12 + 39)


@agrees
def test_single_precision(cache):
    return power(cache, np.full(9, 1.1, np.float32))


@agrees
def test_a_set_does_not_round_to_single_precision(cache):
    row = np.array([0.1, 0.5], np.float32)

    @cache
    def found(i):
        return row[i] in {0.1, 0.5}, 0.1 in {row[i], 2.0}, (row[i], 1) in {(0.1, 1)}

    return found(0), found(1)


@steps_aside("booleans")
def test_booleans_do_not_add_up(cache):
    row = np.array([1, 1, 1])

    @cache
    def count(i):
        return (row[i] > 0) + count(i - 1) if i else row[0] > 0

    return count(2)


@agrees
def test_a_result_of_either_type(cache):
    row = np.array([9, 9, 9, 2, 9, 4, 9, 9, 9, 9, 9, 9])

    @cache
    def least(i):
        return min(row[i], least(i - 1) + 1) if i else 1

    return [least(i) for i in reversed(range(len(row)))]


@steps_aside("may or may not be a NumPy number")
def test_a_pair_of_either_type(cache):
    row = np.array([9, 9, 9])

    @cache
    def least(i):
        return min(row[i], least(i - 1)[0] + 1) if i else 1, i

    return least(2)


@agrees
def test_arithmetic_on_a_long_row(cache):
    grid = np.ones((3, 200), int)

    @cache
    def total(i):
        return sum(grid[i] * 3) + total(i - 1) if i else 0

    return total(2)


@matches
def test_division_by_zero_is_infinite(cache):
    row = np.array([0.0, 2.0])

    @cache
    def total(i):
        return 1 / row[i] + total(i - 1) if i >= 0 else 0

    return total(1)


@matches
def test_a_later_argument_that_a_float_cannot_hold(cache):
    @cache
    def is_limit(n, number):
        return is_limit(n - 1, number) if n else int(number == float(2**60))

    return is_limit(9, np.int64(3)), is_limit(9, np.int64(2**60 + 1))


@matches
def test_a_later_argument_of_another_type(cache):
    row = np.array([1, 2, 3])

    @cache
    def total(n, x):
        return total(n - 1, x) + x * int(row[n % 3]) if n else 0

    results = []
    for xs in (3, 5, np.int64(4)), (3, 5, np.uint8(200)), (0.5, 0.25, np.float32(0.1)):
        total.cache_clear()
        results += [total(5, x) for x in xs]
    return results


@matches
def test_entries_that_a_caller_made_with_numpys_keys(cache):
    row = np.array([1, 2, 3])

    @cache
    def times(n, x):
        return times(n - 1, x) + x if n else 0

    @cache
    def total(n):
        return int(times(n, row[n % 3])) + total(n - 1) if n else 0

    return total(9), times(4, 2)


@matches
def test_operators_that_numpy_takes_over(cache):
    row, wide = np.arange(1, 9), np.arange(8, dtype=np.longlong)

    def added(n):
        pair = [1, 1]
        pair += row[n : n + 2]
        return sum(pair) + len(pair)

    def ordered(n):
        return ((row[n], 0) < (row[7], 0)) + ((row[n], 1) < (row[6], 1))

    def missing(n, other=None):
        return row[n] == other

    def tiny(n):
        return row[6 + n] / 10**30

    def same(n):
        return wide[n]

    results = [cache(function)(0) for function in (added, ordered, missing, tiny, same)]
    return [(type(result), result) for result in results]


@agrees
def test_a_quotient_of_integers(cache):
    row = np.arange(1, 9)

    @cache
    def mean(n):
        return row[n] / 3 + mean(n - 1) if n else row[0] / row[2]

    return mean(7)
