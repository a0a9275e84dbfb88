"""What `functools.cache` offers besides answers."""

import copy
import functools
import gc
import inspect
import weakref

import pytest
from support import agrees, eager, strict

import subproblem
from subproblem import cache, lru_cache


def fibonacci(decorate):
    @decorate
    def fib(n: int) -> int:
        """A docstring."""
        return n if n < 2 else (fib(n - 1) + fib(n - 2)) % 1_000_000_007

    return fib


def test_it_looks_like_the_function():
    fib = fibonacci(cache)
    assert (fib.__name__, fib.__doc__, fib.__module__) == ("fib", "A docstring.", __name__)
    assert str(inspect.signature(fib)) == "(n: int) -> int"
    assert fib.__wrapped__(10) == 55
    assert fib.cache_parameters() == fibonacci(functools.cache).cache_parameters()
    assert copy.copy(fib) is copy.deepcopy(fib) is fib
    fib.note = 1
    assert fib.note == 1


def test_small_calls_are_counted_as_functools_does_and_stay_in_python():
    ours, theirs = fibonacci(cache), fibonacci(functools.cache)
    for fib in ours, theirs:
        fib(30), fib(n=31), fib(True), fib(1.0)
    assert ours.cache_info() == theirs.cache_info()
    assert ours.report().strategy == "python"
    ours.cache_clear()
    assert ours.cache_info() == (0, 0, None, 0)


def test_the_engines_states_count_as_misses():
    fib = fibonacci(cache(strategy="memo"))
    fib(100), fib(200), fib(50)
    assert fib.report().strategy == "memo"
    assert (fib.cache_info().misses, fib.cache_info().currsize) == (201, 201)
    fib.cache_clear()
    assert fib.cache_info() == (0, 0, None, 0)


def test_a_large_call_reaches_the_engine_unasked():
    fib = fibonacci(cache)
    assert fib(10**6) == 918091266
    assert fib.report().strategy in ("table", "jump")


def test_a_scan_that_ends_in_hits_reaches_the_engine():
    @cache
    def revenue(length):
        return max((cut % 7 + revenue(length - cut) for cut in range(1, length + 1)), default=0)

    assert revenue(1000) == 1000
    assert revenue.report().strategy != "python"


def test_lru_cache_keeps_its_bound_and_its_types():
    assert isinstance(fibonacci(lru_cache(None)), subproblem.Cached)
    assert isinstance(fibonacci(lru_cache(maxsize=None)), subproblem.Cached)
    assert fibonacci(lru_cache(8)).cache_info().maxsize == 8
    assert fibonacci(lru_cache)(20) == 6765
    assert fibonacci(lru_cache(None, typed=True)).cache_parameters()["typed"]


@pytest.mark.parametrize(
    "option", [{"strategy": "fast"}, {"threads": 0}, {"floats": "fast"}, {"memory_limit": "2G"}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        cache(**option)


def test_it_takes_any_callable():
    assert cache(len)("abc") == 3
    assert cache(functools.partial(pow, 2))(10) == 1024
    with pytest.raises(subproblem.UnsupportedError):
        strict(len)("abc")
    with pytest.raises(TypeError, match="callable"):
        cache(3)


def test_other_unhashable_arguments_raise_as_in_functools():
    with pytest.raises(TypeError, match="unhashable type: 'dict'"):
        fibonacci(cache)({})


@pytest.mark.parametrize("decorate", [cache, strict])
def test_a_list_argument_counts_by_its_content(decorate):
    @decorate
    def rob(houses, i):
        return 0 if i >= len(houses) else max(rob(houses, i + 1), houses[i] + rob(houses, i + 2))

    houses = [2, 7, 9, 3, 1]
    assert rob(houses, 0) == 12
    houses[1] = 70
    assert rob(houses, 0) == 73
    assert rob([2, 7, 9, 3, 1], 1) == 10
    assert repr(rob([2.0, 7.0, 9.0, 3.0, 1.0], 0)) == "12.0"
    assert rob([1] * 100_001, 0) == 50_001
    assert rob.report().strategy != "python"


def test_a_nested_list_is_passed_down_by_keyword():
    @strict
    def least(r, c, grid):
        ahead = [least(r + a, c + b, grid=grid) for a, b in [(0, 1), (1, 0)] if r + a < 2 > c + b]
        return grid[r][c] + min(ahead, default=0)

    grid = [[1, 5], [2, 1]]
    assert least(0, 0, grid=grid) == 4
    grid[1][0] = 9
    assert least(0, 0, grid=grid) == 7


def test_a_list_that_the_function_changes_is_a_new_key_each_time():
    @cache
    def totals(path, left):
        if left == 0:
            return sum(path)
        total = 0
        for step in 1, 2:
            path.append(step)
            total += totals(path, left - 1)
            path.pop()
        return total

    assert totals([], 4) == 96


def test_a_dropped_function_is_freed_with_its_engine():
    fib = fibonacci(eager)
    fib(500)
    dropped = weakref.ref(fib)
    del fib
    gc.collect()
    assert dropped() is None


def test_a_closed_engine_is_reopened():
    functions = [fibonacci(eager) for _ in range(20)]
    assert {fib(50) for fib in functions} == {586268941}
    assert functions[0](60) == 8745084


def test_small_nested_functions_are_never_compiled(monkeypatch):
    monkeypatch.setattr("subproblem._handover.try_engine", None)
    assert {fibonacci(cache)(25) for _ in range(3000)} == {75025}


def test_a_middling_nested_function_is_compiled_only_once():
    def solve(size):
        @cache
        def paths(rows, cols):
            return (paths(rows - 1, cols) + paths(rows, cols - 1)) % 1009 if rows and cols else 1

        paths(size, size)
        return paths.report().strategy != "python"

    assert [solve(size) for size in (120, 120, 150, 900)] == [True, False, False, True]


def test_a_deep_call_is_handed_over_early_but_a_small_one_only_once():
    def solve(size):
        @cache
        def total(n):
            return n + total(n - 1) if n else 0

        assert total(size) == size * (size + 1) // 2
        return total.report().strategy != "python"

    assert [solve(size) for size in (400, 900, 900, 5000, 20_000)] == [0, 1, 0, 0, 1]


def test_depth_counts_from_a_functions_own_first_call():
    def strategies(n):
        fib = fibonacci(cache)
        fib(5)
        return {fib.report().strategy} | (deep(n - 1) if n else set())

    deep = cache(strategies)
    with pytest.warns(subproblem.FallbackWarning, match="`strategies`"):
        assert deep(900) == {"python"}


def test_a_loop_of_costly_calls_stays_on_the_engine():
    nums = [n * n * 31 % 10_007 for n in range(3000)]

    @cache
    def starting(i):
        return 1 + max((starting(j) for j in range(i + 1, 3000) if nums[j] > nums[i]), default=0)

    lengths = [*map(starting, range(1000))]
    assert starting.report().strategy != "python"
    assert lengths[0] == max(lengths)


def test_a_long_loop_of_small_calls_ends_in_python():
    weights = {i: i for i in range(60_000)}

    @cache
    def total(i):
        return weights[i] + (total(i - 1) if i else 0)

    assert total(20_000) == sum(range(20_001))
    assert total.report().strategy != "python"
    for i in range(len(weights)):
        assert total(i) == i * (i + 1) // 2
    assert total.report().strategy == "python"
    assert total.cache_info().currsize == len(weights)


@agrees
def test_it_raises_pythons_own_exception(cache):
    class Missing(Exception):
        pass

    @cache
    def down(n):
        if n == 3:
            raise Missing(f"at {n}")
        return down(n - 1) + 1 if n else 0

    return down(2), down(9)


@agrees
def test_it_raises_for_bad_arguments(cache):
    return fibonacci(cache)(1, 2)


@agrees
def test_it_carries_on_after_an_exception(cache):
    row = [4, 5, 6]

    @cache
    def prefix(i):
        return (prefix(i - 1) if i else 0) + row[i]

    results = []
    for i in 7, 1, 5, 2:
        try:
            results.append(prefix(i))
        except IndexError as error:
            results.append(str(error))
    return results


@pytest.mark.parametrize(("width", "is_taken"), [(0, False), (40, True)])
def test_many_rows_are_copied_only_for_many_calls(width, is_taken):
    rows = [[i % 5] for i in range(20_000)]

    @cache
    def best(i, left):
        if i == len(rows):
            return 0
        return max(best(i + 1, left), rows[i][0] + best(i + 1, left - 1) if left else 0)

    assert best(0, width) == 4 * width
    assert (best.report().strategy != "python") == is_taken


def test_a_report_names_its_shortcuts_with_their_lines():
    gains = [i * i % 97 for i in range(30_000)]

    @strict
    def best(i):
        return gains[i] + max((best(j) - j % 7 for j in range(i - 1)), default=0)

    best(29_999)
    ((name, line),) = best.report().shortcuts
    assert name and line == best.__wrapped__.__code__.co_firstlineno + 2
