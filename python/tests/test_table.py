"""`table`, and long solutions, against NumPy's own loops."""

import numpy as np
import pandas as pd
import pytest
import subproblem
from subproblem import cache

RANDOM = np.random.default_rng(7)


def hidden_markov_model(steps, count, dtype=np.float64):
    """The recursion, and each state's value and likeliest predecessor."""
    trans, emit = (np.log(RANDOM.random((rows, count))).astype(dtype) for rows in (count, steps))

    @cache
    def score(t, s):
        if t == 0:
            return emit[0, s]
        return max(score(t - 1, r) + trans[r, s] for r in range(count)) + emit[t, s]

    values, before = emit.copy(), np.zeros(emit.shape, int)
    for t in range(1, steps):
        options = values[t - 1, :, None] + trans
        values[t], before[t] = options.max(axis=0) + emit[t], options.argmax(axis=0)
    return score, values, before


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("steps", [5, 3000])
def test_the_grids_hold_each_value_and_choice(steps, dtype):
    score, values, before = hidden_markov_model(steps, 6, dtype)
    table = score.table(steps - 1, 2)
    assert (table.function, len(table)) == ("score", 6 * (steps - 1) + 1)
    assert table.values[:-1].tolist() == values[:-1].tolist()
    assert table.values[-1].tolist() == [None, None, values[-1, 2], None, None, None]
    assert table.choices["r"][1:-1].tolist() == before[1:-1].tolist()
    assert table.choices["r"].mask[0].all()
    assert {name: len(axis) for name, axis in table.axes.items()} == {"t": steps, "s": 6}


def test_a_long_path_needs_little_memory():
    """Tracing each of its steps would take over a gigabyte."""
    steps = 60_000
    score, values, before = hidden_markov_model(steps, 40)
    (path,) = score.solutions(steps - 1, 0)
    state = 0
    for t, step in zip(reversed(range(steps)), path, strict=True):
        assert (step.args, step.value) == ((t, state), values[t, state])
        state = before[t, state]
        assert step.choice == ({"r": state} if t else {})


def test_records_and_columns_make_one_frame():
    coins = [4, 3]

    @cache
    def fewest(coins, amount):
        options = [1 + fewest(coins, amount - coin) for coin in coins if coin <= amount]
        return min(options, default=float("inf")) if amount else 0

    table = fewest.table(coins, 6)
    assert table.records == [
        {"amount": 2, "value": float("inf"), "coin": None},
        {"amount": 0, "value": 0, "coin": None},
        {"amount": 3, "value": 1, "coin": 3},
        {"amount": 6, "value": 2, "coin": 3},
    ]
    pd.testing.assert_frame_equal(pd.DataFrame(table.records), pd.DataFrame(table.columns))
    assert table.values.tolist() == [0, None, float("inf"), 1, None, None, 2]
    assert repr(table) == "<table of fewest: 4 states, with amount, value, coin>"


def test_other_kinds_of_argument_and_other_functions():
    @cache
    def walk(offset, mood):
        return 0 if offset == -2 else min(walk(offset - 1, "up") + 2, rest(offset - 1))

    @cache
    def rest(offset):
        return walk(offset, "down") + 1

    table = walk.table(0, "up")
    assert {name: axis.tolist() for name, axis in table.axes.items()} == {
        "offset": [-2, -1, 0],
        "mood": ["down", "up"],
    }
    assert table.values.tolist() == [[0, 0], [1, 1], [None, 2]]
    assert table.choices["option"][2, 1] == "rest(offset - 1)"
    assert table.others["rest"].values.tolist() == [1, 2]


def test_a_sparse_table_has_columns_but_no_grid():
    @cache
    def halvings(n):
        return 1 + halvings(n // 2) if n else 0

    table = halvings.table(10**15)
    assert table.columns["value"].tolist() == [*range(51)]
    with pytest.raises(MemoryError, match="use `columns`"):
        table.values


def test_a_table_past_the_memory_limit_is_refused():
    @cache(memory_limit=64 << 20)
    def grid(i, j):
        return i + j if i * j == 0 else min(grid(i - 1, j), grid(i, j - 1)) + 1

    with pytest.raises(MemoryError):
        grid.table(9000, 9000)
    with pytest.raises(subproblem.UnsupportedError, match="print"):
        cache(lambda n: print(n)).table(1)


WEIGHTS = RANDOM.normal(size=(5, 5))


def by_a_list(before, s):
    return np.max([before(k) + WEIGHTS[k, s] for k in range(5)])


def by_rows(before, s):
    return (WEIGHTS[:, s] + np.array([before(k) for k in range(5)])).max()


def by_negated_rows(before, s):
    return 0 - np.amin(np.minimum(0 - WEIGHTS[:, s] - [before(k) for k in range(5)], 1e9))


def by_stores(before, s):
    scores = np.zeros(5)
    for k in range(5):
        scores[k] = before(k) + WEIGHTS[k, s]
    return scores.max()


@pytest.mark.parametrize("best", [by_a_list, by_rows, by_negated_rows, by_stores])
def test_a_choice_is_followed_through_rows(best):
    @cache
    def score(t, s):
        return best(lambda k: score(t - 1, k), s) if t else 0.0

    values, before = np.zeros(5), []
    for _ in range(40):
        before.append((values[:, None] + WEIGHTS).argmax(axis=0).tolist())
        values = (values[:, None] + WEIGHTS).max(axis=0)
    states = [1]
    for row in reversed(before):
        states.append(row[states[-1]])
    assert [step.args[1] for step in score.solutions(40, 1)[0]] == states
    assert score.table(40, 1).choices["k"][1:40].tolist() == before[:39]
