"""A cache keeps its entries when the data under them changes, exactly as Python's does."""

import contextlib
import functools
import random
import sys
import types

import pytest
from support import eager, matches, strict

import subproblem
from subproblem import _cached

RATE = 1


@matches
def test_a_changed_item(cache):
    weights = [3, 4, 5, 6, 7]

    @cache
    def best(i, room):
        if i == len(weights):
            return 0
        take = weights[i] + best(i + 1, room - weights[i]) if weights[i] <= room else 0
        return max(take, best(i + 1, room))

    first = best(0, 17)
    weights[3] = 1
    return first, [best(i, room) for i in range(5) for room in range(20)]


@matches
def test_each_way_of_changing_data(cache):
    global RATE
    RATE = 1
    settings = types.ModuleType("settings")
    settings.bonus = 1
    grid, table, members, offset = [[1]], {"a": 1}, {1}, 1

    class Holder:
        shared = 1

        def get(self):
            return 1

    def helper(extra=1):
        return extra

    holder = Holder()
    holder.own = 1

    @cache
    def total(n):
        here = RATE + grid[0][0] + table["a"] + len(members) + offset + settings.bonus
        here += holder.own + holder.shared + holder.get() + helper()
        return here + total(n - 1) if n else 0

    def rebind():
        nonlocal offset
        offset = 2

    changes = [
        lambda: globals().update(RATE=2),
        lambda: grid[0].insert(0, 2),
        lambda: grid[0].__setitem__(0, 2.0),
        lambda: table.update(a=2),
        lambda: members.add(2),
        rebind,
        lambda: setattr(settings, "bonus", 2),
        lambda: setattr(holder, "own", 2),
        lambda: setattr(Holder, "shared", 2),
        lambda: setattr(holder, "shared", 3),
        lambda: setattr(Holder, "get", lambda self: 2),
        lambda: setattr(holder, "get", lambda: 3),
        lambda: setattr(helper, "__defaults__", (2,)),
    ]
    results = []
    for change in changes:
        total.cache_clear()
        results.append(total(5))
        change()
        results += [total(8), total(3)]
    return results


@matches
def test_a_loop_that_changes_the_data_as_it_goes(cache):
    row = [1]

    @cache
    def total(i):
        return len(row) + (total(i - 1) if i else 0)

    total(0)
    row.extend(total(i) for i in range(1, 9))
    return row


def test_entries_from_before_the_engine_are_checked():
    row = [1] * 50_000

    @subproblem.cache
    def total(i):
        return row[i] + (total(i - 1) if i else 0)

    assert total(9) == 10
    row[0] = 1000
    with pytest.warns(subproblem.FallbackWarning, match=r"call `cache_clear\(\)`"):
        assert total(49_999) == 50_000
    total.cache_clear()
    assert total(49_999) == 50_999
    assert total.report().strategy != "python"


@matches
def test_clearing_a_helper_leaves_its_callers_entries(cache):
    rate = [1]

    @cache
    def cost(i):
        return rate[0] * i

    @cache
    def total(rows, cols, side):
        if rows == 200:
            return total(3, 0, 1)
        if not rows or not cols and not side:
            return 0
        left = total(rows, cols - 1, side) if cols else 0
        return (cost(rows) + total(rows - 1, cols, side) + left) % 1009

    results = [total(3, 0, 1), total(150, 150, 0)]
    cost.cache_clear()
    results.append(total(200, 0, 0))
    rate[0] = 7
    return results, cost(2)


def test_an_earlier_entry_whose_call_would_now_raise():
    row = [5]

    @subproblem.cache
    def total(n):
        return total(n - 1) + 1 if n > 0 else next(it for it in row if it > -n)

    assert (total(-3), total(0)) == (5, 5)
    row[0] = 2
    with pytest.warns(subproblem.FallbackWarning, match="data has changed"):
        assert total(900) == 905


@matches
def test_old_entries_that_arrive_during_a_call(cache):
    class Stage:
        def __init__(self, costs, before=None):
            self.costs, self.before = costs, before

        @cache
        def best(self, n, width):
            if n == 0 or width == 0:
                return 0
            earlier = self.before.best(n - 1, width) if self.before is not None else 0
            return (
                earlier + self.costs[n % 3] + max(self.best(n - 1, width), self.best(n, width - 1))
            )

    first = Stage([1, 2, 30])
    results = [first.best(100, 100)]
    first.costs.reverse()
    return results, Stage([1, 1, 1], first).best(100, 100)


@matches
def test_annotations_of_an_inner_function_in_a_replay(cache):
    class Settings:
        Cost = int
        step = 1

    row = [1]

    @cache
    def total(n):
        def more(so_far: Settings.Cost, _: Settings | None = None):
            return so_far + row[0] + Settings.step

        return more(total(n - 1)) if n else 0

    first = total(20)
    row[0] = 2
    return first, total(21)


@matches
def test_the_first_of_two_zeros_decides(cache):
    results = []
    for calls in [(50, 0.0), (30, -0.0)], [(30, -0.0), (50, 0.0)], [(3, 0.0), (90, 0.0)]:

        @cache
        def echo(n, x):
            return echo(n - 1, -x if n == 55 else x) if n else x

        results += [echo(n, x) for n, x in calls]
    return results


@matches
def test_a_zero_that_python_met_before_the_engine(cache):
    @cache
    def echo(rows, cols, x):
        if rows and cols:
            return max(echo(rows - 1, cols, x), echo(rows, cols - 1, x))
        return echo(rows - 1, 0, x) if rows else echo(0, cols - 1, x) if cols else x

    return echo(2, 2, -0.0), echo(120, 120, 0.0)


@matches
def test_entries_for_sets_of_instances(cache):
    class City:
        toll = 1

    cities = [City(), City()]

    @cache
    def tolls(left, n):
        return tolls(left, n - 1) + sum(it.toll for it in cities if it in left) if n else 0

    @cache
    def trip(n):
        return tolls(frozenset(cities), n)

    first = trip(20)
    City.toll = 5
    return first, trip(15)


@matches
def test_entries_for_a_cached_function(cache):
    rate = [1]

    @cache
    def cost(n):
        return n

    @cache
    def total(term, n):
        return term(n) * rate[0] + total(term, n - 1) if n else 0

    @cache
    def trip(n):
        return total(cost, n)

    first = trip(10)
    rate[0] = 2
    return first, trip(5)


def test_a_change_that_no_entry_depends_on_keeps_the_engine():
    row = [1] * 10

    @strict
    def total(i):
        return row[i] + (total(i - 1) if i else 0)

    assert total(9) == 10
    row += [2] * 50_000
    assert total(50_009) == 100_010
    assert total.report().strategy != "python"


def test_another_instance_does_not_disturb_the_first():
    class Stairs:
        def __init__(self, step):
            self.step = step

        @eager
        def height(self, n):
            return self.step + self.height(n - 1) if n else 0

    first, second = Stairs(1), Stairs(2)
    assert (first.height(10**6), second.height(5)) == (10**6, 10)
    second.step = 3
    with pytest.warns(subproblem.FallbackWarning):
        assert (second.height(6), first.height(10**6 + 1)) == (13, 10**6 + 1)
    assert len(Stairs.height._entries) < 100


def play(cache, seed):
    """Random calls, changes and clears among three functions that call each other."""
    rng = random.Random(seed)
    costs = [rng.randrange(1, 5) for _ in range(12)]

    @cache
    def cost(i):
        return costs[i] * 2

    @cache
    def left(i, room):
        if i == 0 or room <= 0:
            return room
        return max(left(i - 1, room), cost(i) + right(i - 1, room - costs[i]))

    @cache
    def right(i, room):
        return left(i, room - 1) + 1 if costs[i] % 2 else right(i - 1, room) if i else 0

    results = []
    for _ in range(25):
        action = rng.random()
        if action < 0.15:
            costs[rng.randrange(12)] = rng.randrange(1, 5)
        elif action < 0.3:
            for function in rng.sample([cost, left, right], rng.randint(1, 3)):
                function.cache_clear()
        elif action < 0.4:
            results.append(cost(rng.randrange(12)))
        elif action < 0.5:
            room = rng.randrange(25)
            results.append(sum(left(i, room) for i in range(8)))
        else:
            results.append(rng.choice([left, right])(rng.randrange(12), rng.randrange(25)))
    return results


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize("budget", [0, 7, 40])
def test_random_histories(budget, monkeypatch):
    monkeypatch.setattr(_cached, "BUDGET", budget)
    monkeypatch.setattr(_cached, "CALLS_PER_ASKING", 0)
    monkeypatch.setattr(_cached, "MIDDLING_BUDGET", budget)
    monkeypatch.setattr("subproblem._handover.BUDGET", budget)
    for seed in range(40):
        assert play(subproblem.cache, seed) == play(functools.cache, seed), seed


@matches
def test_a_call_that_has_changed_its_own_data_is_not_started_again(cache):
    first, pending = True, [1000]

    @cache
    def flagged(n):
        nonlocal first
        if first:
            first = False
            return 100 + flagged(n - 1)
        return flagged(n - 1) + 1 if n else 0

    @cache
    def drained(n):
        extra = 0
        while pending:
            extra += pending.pop()
        return extra + (drained(n - 1) + 1 if n else 0)

    with deep_limit():
        return flagged(600), flagged(605), drained(600), drained(605)


@contextlib.contextmanager
def deep_limit():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(5000)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def test_a_branch_that_is_switched_off_does_not_keep_a_call_from_the_engine():
    verbose = False

    @subproblem.cache
    def total(n):
        if verbose:
            print(n)
        return (total(n - 1) + n) % 1009 if n else 0

    assert total(10**6) == 10**6 * (10**6 + 1) // 2 % 1009
    assert total.report().strategy != "python"
