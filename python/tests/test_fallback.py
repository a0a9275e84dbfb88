"""Programs that the engine must leave to Python, each built so that it would get them wrong."""

import functools
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import pytest
from support import agrees, eager, matches, run_script, steps_aside, strict

from subproblem import FallbackWarning, UnsupportedError, cache


@steps_aside("assigns to a variable")
def test_a_counter(cache):
    calls = 0

    @cache
    def down(n):
        nonlocal calls
        calls += 1
        return down(n - 1) if n else 0

    return down(9), calls


@steps_aside("changes data")
def test_a_change_through_another_name(cache):
    rows = [[], []]

    @cache
    def down(n):
        row = max(rows[0], rows[1])
        if not row:
            row += [n]
        return down(n - 1) + len(row) if n else 0

    return down(9), rows


@steps_aside("changes data")
def test_a_change_in_a_helper_through_a_fresh_list(cache):
    log = []

    def note(places, n):
        places[0].append(n)

    @cache
    def down(n):
        places = []
        places.append(log)
        note(places, n)
        return down(n - 1) if n else 0

    return down(5), log


@steps_aside("`print`")
def test_output(cache):
    @cache
    def down(n):
        print(n)
        return down(n - 1) if n else 0

    return down(3)


@steps_aside("returns a list")
def test_a_mutable_result(cache):
    @cache
    def upto(n):
        return [*upto(n - 1), n] if n else []

    upto(2).append("shared")
    return upto(4)


@agrees
def test_the_order_of_a_set(cache):
    @cache
    def first(n):
        return next(iter({n + 2, n + 1, n})) + (first(n - 1) if n else 0)

    return first(4)


@steps_aside("`is`")
def test_identity(cache):
    big = int("1000")

    @cache
    def same(n):
        return same(n - 1) if n else big is big + n

    return same(3)


@steps_aside("defaultdict")
def test_a_default_dict(cache):
    edges = defaultdict(list, {0: [1, 2]})

    @cache
    def reach(node):
        return 1 + sum(map(reach, edges[node]))

    return reach(0), len(edges)


@steps_aside("`Backwards`")
def test_a_subclass(cache):
    class Backwards(list):
        def __getitem__(self, index):
            return super().__getitem__(~index)

    row = Backwards([1, 2, 3])

    @cache
    def digits(i):
        return row[i] + 10 * digits(i - 1) if i >= 0 else 0

    return digits(2)


@steps_aside("arithmetic on a `Fraction`")
def test_special_methods(cache):
    half = Fraction(1, 2)

    @cache
    def power(n):
        return power(n - 1) * half if n else 1

    return power(5)


@steps_aside("has an equality of its own")
def test_keys_with_an_equality_of_their_own(cache):
    @dataclass(frozen=True)
    class Key:
        name: str
        size: int = field(compare=False)

    @cache
    def size(key, n):
        return size(key, n - 1) if n else key.size

    return size(Key("a", 1), 2), size(Key("a", 2), 5)


@steps_aside("not a plain attribute")
def test_a_property(cache):
    class Ticker:
        ticks = 0

        @property
        def tick(self):
            self.ticks += 1
            return self.ticks

        @cache
        def total(self, n):
            return self.tick + self.total(n - 1) if n else 0

    return Ticker().total(5)


@steps_aside("`functools` caches")
def test_a_helper_with_a_cache_that_cannot_be_seen(cache):
    scale = 1

    @functools.cache
    def cost(n):
        return n * scale

    @cache
    def total(n):
        return cost(n) + total(n - 1) if n else 0

    cost(3)
    scale = 100
    return total(4)


@steps_aside("NaN")
def test_a_nan(cache):
    row = [float("nan")]

    @cache
    def found(n):
        return found(n - 1) if n else float("nan") in row

    return found(2)


@steps_aside("is not the code that is running")
def test_code_that_differs_from_its_source(cache):
    def total(n):
        return total(n - 1) + 700 if n else 0

    constants = tuple(800 if it == 700 else it for it in total.__code__.co_consts)
    total.__code__ = total.__code__.replace(co_consts=constants)
    total = cache(total)
    return total(5)


@steps_aside("can't be found")
def test_code_with_no_source(cache):
    names = {"cache": cache}
    exec("@cache\ndef down(n): return down(n - 1) + 1 if n else 0", names)
    return names["down"](9)


@steps_aside("can't be copied")
def test_text_that_is_not_unicode(cache):
    @cache
    def length(text):
        return 1 + length(text[1:]) if text else 0

    return length("a\ud800")


@matches
def test_a_decorator_between_the_cache_and_the_function(cache):
    def doubled(function):
        return functools.wraps(function)(lambda *args: 2 * function(*args))

    @cache
    @doubled
    def grow(n):
        return grow(n - 1) + 1 if n else 0

    return grow(10)


@steps_aside("uses a `Bag`")
def test_a_named_tuple_with_a_count_of_its_own(cache):
    class Bag(NamedTuple):
        items: int

        def count(self, _):
            return self.items

    bag = Bag(3)

    @cache
    def total(n):
        return total(n - 1) + bag.count(0) if n else 0

    return total(5)


@matches
def test_sorting_tuples_of_sets(cache):
    @cache
    def first(n):
        return sorted({(frozenset([it]), it) for it in (5, 1, 3, 2)})[n][1]

    return first(0)


@steps_aside("default is too large")
def test_a_huge_default(cache):
    @cache
    def last(n, number=2**20_000):
        return last(n - 1) if n else number % 7

    return last(3)


@steps_aside("is asynchronous")
def test_a_coroutine(cache):
    @cache
    async def later(n):
        return n

    later(1).close()


@matches
def test_equal_keys_of_unlike_types(cache):
    @cache
    def half(n, value):
        return half(n - 1, value) if n else value

    results = [half(2, 1.0), half(200, 1)]
    for other in True, 1.0, Fraction(1), (1,):
        half.cache_clear()
        results += [half(9, 1), half(5, other), half(12, (True,)), half(14, other)]
    return results


def test_a_rebound_builtin_is_honoured(monkeypatch):
    @strict
    def steps(n):
        return abs(-n) + steps(n - 1) if n else 0

    assert steps(3) == 6
    monkeypatch.setitem(globals(), "abs", lambda number: 100)
    steps.cache_clear()
    assert steps(3) == 300


def test_there_is_one_warning_with_the_line_and_the_reason():
    def solve():
        seen = []

        @cache
        def depth(n):
            seen.append(n)
            return depth(n - 1) + 1 if n else 0

        return depth(100_000), len(seen), depth.report()

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert solve() == solve()
        *counts, report = solve()
    assert counts == [100_000, 100_001]
    assert (report.strategy, report.reason) == ("python", "it changes data that outlives the call")
    (warning,) = caught
    assert warning.category is FallbackWarning
    shown = warnings.formatwarning(
        warning.message, warning.category, warning.filename, warning.lineno
    )
    assert "`depth` is memoised in Python: it changes data" in shown
    assert "seen.append(n)" in shown


def test_strict_raises_before_the_function_runs():
    seen = []

    @strict
    def note(n):
        seen.append(n)

    for _ in range(2):
        with pytest.raises(UnsupportedError, match=r"test_fallback.py:\d+: it changes.*\n  seen"):
            note(1)
    assert seen == []


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
def test_a_pure_function_inside_an_impure_one_reaches_the_engine():
    seen = []

    @cache
    def inner(n):
        return (inner(n - 1) + n) % 1000 if n else 0

    @cache
    def outer(n):
        seen.append(n)
        return inner(n)

    assert (outer(100_001), seen) == (1, [100_001])
    assert inner.report().strategy != "python"


def test_python_recurses_at_any_depth_on_any_thread(tmp_path):
    script = """
        import sys, threading, warnings
        from subproblem import cache
        warnings.simplefilter("ignore")
        seen = []

        @cache
        def depth(n):
            seen.append(n)
            return max(sum(depth(m) for m in [k]) for k in [n - 1]) + 1 if n else 0

        threading.stack_size(256 << 10)
        thread = threading.Thread(target=lambda: print(depth(50_000)))
        thread.start(), thread.join()
        print(depth(100_000), sys.getrecursionlimit())

        def endless(n):
            return endless(n + 1) if n < 5000 else "the limit was not restored"

        try:
            print(endless(0))
        except RecursionError:
            print("restored")
    """
    assert run_script(tmp_path, script).split() == ["50000", "100000", "1000", "restored"]


def test_a_cycle_is_a_recursion_error_that_names_it():
    @eager
    def turn(n):
        return turn((n + 1) % 3)

    with pytest.raises(RecursionError, match=r"turn\(0\) -> turn\(1\)"):
        turn(0)
