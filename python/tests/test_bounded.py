"""A bare or bounded `lru_cache` has the engine and any depth, and evicts as `functools`'s does."""

import functools
import random

import pytest

import subproblem
from subproblem import _cached, lru_cache


def test_a_bare_cache_recurses_deeply_on_the_engine():
    @lru_cache
    def steps(n):
        return 1 if n < 2 else (steps(n - 1) + steps(n - 2)) % 998244353

    assert steps(200_000) == 977087879
    assert steps.report().strategy != "python"
    assert steps.cache_info().currsize <= steps.cache_info().maxsize == 128
    assert steps.cache_parameters() == {"maxsize": 128, "typed": False}


def test_a_large_call_after_a_small_one_reaches_the_engine():
    @lru_cache(maxsize=4)
    def steps(n):
        return 1 if n < 2 else (steps(n - 1) + steps(n - 2)) % 998244353

    assert (steps(10), steps(200_000)) == (89, 977087879)
    assert steps.report().strategy != "python"


def test_small_calls_are_counted_and_evicted_as_functools_does():
    def play(decorate):
        @decorate(3)
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)

        return [(fib(n), tuple(fib.cache_info())) for n in (9, 3, 9, 12, 1, 12)]

    assert play(lru_cache) == play(functools.lru_cache)


def play(decorate, seed):
    """Which entries are left shows once the data has changed."""
    rng = random.Random(seed)
    row = [rng.randrange(9) for _ in range(40)]

    @decorate(rng.choice([2, 5, 16]))
    def cost(i):
        return row[i] * 2

    @decorate(rng.choice([3, 8, None]))
    def best(i):
        return max(best(i - 1), best(i - 2) + cost(i)) if i > 1 else row[i]

    results = []
    for _ in range(14):
        action = rng.random()
        if action < 0.2:
            row[:] = [item + rng.randrange(3) for item in row]
        elif action < 0.3:
            rng.choice([cost, best]).cache_clear()
        else:
            results.append(rng.choice([cost, best, best])(rng.randrange(40)))
    return results


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize("budget", [3, 30])
def test_changed_data_gives_functools_answers(budget, monkeypatch):
    monkeypatch.setattr(_cached, "BUDGET", budget)
    monkeypatch.setattr(_cached, "MIDDLING_BUDGET", budget)
    monkeypatch.setattr(_cached, "CALLS_PER_ASKING", 0)
    for seed in range(25):
        assert play(subproblem.lru_cache, seed) == play(functools.lru_cache, seed), seed
