"""Drivers whose calls are foreseen, and answered together."""

import functools
import threading
import weakref

import pytest
from support import agrees, eager, matches

from subproblem import _ledger, _loops


@pytest.fixture(autouse=True)
def foresee_at_once(monkeypatch):
    monkeypatch.setattr(_ledger, "ASKINGS_PER_LOOK", 0)


def squares(cache):
    @cache
    def total(n, scale=1):
        return n * n * scale + total(n - 1, scale) if n > 0 else 0

    return total


@agrees
def test_any_range(cache):
    results = []
    for numbers in range(50), range(7, 90, 3), range(60, -9, -4), range(2), range(20_000):
        total = squares(cache)
        results.append(sum(total(n) for n in numbers))
        results.append(list(total(n, 3) for n in numbers)[-3:])
        results.append(max(total(n, n) for n in numbers[:40]))
    return results


@matches
def test_later_calls_that_only_resemble_the_loops(cache):
    results = []
    for later in (
        (4, 2),
        (5, 2),
        (4, 3),
        (4,),
        (98, 2),
        (-2, 2),
        (2**70 * -1, 2),
        (4.0, 2),
        (4, 2.0),
    ):
        total = squares(cache)
        results += [sum(total(n, 2) for n in range(0, 40, 2)), total(*later)]
    total = squares(cache)
    return results, sum(total(n) for n in range(9)), total(4, scale=5), total(True)


@matches
def test_the_answers_outlive_a_change_but_not_a_clear(cache):
    row = [1]

    @cache
    def total(n):
        return row[0] + total(n - 1) if n else 0

    results = [sum(total(n) for n in range(30))]
    row[0] = 100
    results += [total(20), total(40)]
    total.cache_clear()
    results.append(sum(total(n) for n in range(30)))
    row[0] = 7
    total.cache_clear()
    return results, total(20)


@matches
def test_a_loop_that_raises_part_way(cache):
    row = [1] * 10

    @cache
    def total(n):
        return row[n] + total(n - 1) if n else 0

    try:
        sum(total(n) for n in range(30))
    except IndexError:
        row[:] = [5] * 30
    return total(9), total(20)


@matches
def test_a_loop_whose_consumer_raises_part_way(cache):
    results = []
    for later in 21, 22, 90, 20, 5:
        price = [1]

        @cache
        def cost(n):
            return None if n == 20 else price[0] * n

        with pytest.raises(TypeError):
            max(cost(n) for n in range(100))
        price[0] = 50
        results.append((cost(later), cost(19), cost(21)))
    return results


@matches
def test_a_loop_whose_iterator_is_drained_later(cache):
    price, numbers = [1], iter(range(100))

    @cache
    def cost(n):
        return None if n == 20 else price[0] * n

    with pytest.raises(TypeError):
        sum(cost(n) for n in numbers)
    list(numbers)
    price[0] = 50
    return cost(60)


def test_a_finished_loop_keeps_nothing_of_its_caller_alive():
    total = squares(eager)

    def run():
        local = threading.Event()
        values = [total(n, 1) for n in range(50)]
        return values[-1], weakref.ref(local)

    last, local = run()
    assert (last, local()) == (40425, None)


def test_a_long_loop_is_answered_in_parts_and_counted_once(monkeypatch):
    monkeypatch.setattr(_loops, "MOST_KEYS", 7)
    ours, theirs = squares(eager), squares(functools.cache)
    total = sum(ours(n, 1) for n in range(100))
    assert total == sum(theirs(n, 1) for n in range(100))
    (ledger,) = ours._past().all_ledgers()
    assert len(ledger._log) < 30
    assert ours._entries.keys() == {(n, 1) for n in range(100)}
    assert ours._counts()[1] == theirs.cache_info().misses
