"""NumPy's functions and narrow types, and pandas, against CPython to the last bit and the type."""

import functools
import json
import math
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import subproblem
from support import agrees, eager, matches, steps_aside, strict

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

RANDOM = np.random.default_rng(3)
REALS = RANDOM.uniform(0.1, 9, (40, 40))
INTS = RANDOM.integers(1, 9, (40, 40))


def costs(cache, cost):
    """Each value of `cost` in a row of a table, where no other term hides its last bit."""

    @cache
    def pick(i, j):
        return cost(i, j) if i < 30 else pick(i - 1, j)

    return [pick(31, j) for j in reversed(range(36))], pick


def check(cost, may_step_aside=False):
    expected = repr(costs(functools.cache, cost)[0])
    for strategy in "memo", "table":
        try:
            found, _ = costs(subproblem.cache(strict=True, strategy=strategy), cost)
        except subproblem.UnsupportedError as error:
            if may_step_aside and 'needs `floats="close"`' in error.reason:
                pytest.skip("this NumPy computes it in its own way")
            raise
        assert repr(found) == expected
    # The interpreter traces solutions, so it must find the same bits.
    values, pick = costs(strict, cost)
    for j in range(0, 36, 5):
        if value := np.asarray(values[35 - j]).tolist():
            assert pick.solutions(31, j)[0][-1].value == value


def each(*cases):
    return pytest.mark.parametrize("cost", cases, ids=lambda cost: cost.__code__.co_firstlineno)


POINTS, FEATURES = REALS[:, :3], np.asfortranarray(REALS[:, :13])


@each(
    lambda i, j: np.sqrt(REALS[i, j]),
    lambda i, j: np.sqrt(j),
    lambda i, j: np.floor(j / 4 - 4),
    lambda i, j: np.floor(max(j / 4 - 4, -2)),
    lambda i, j: np.ceil(REALS[i, j] - 5),
    lambda i, j: np.rint(j / 2 - 9) * np.rint(j),
    lambda i, j: np.round(j / 4 - 4),
    lambda i, j: np.round(j - 7) + np.sign(j - 9),
    lambda i, j: np.sign((j - 9) * -0.5),
    lambda i, j: np.isfinite(np.inf if j % 3 else REALS[i, j]),
    lambda i, j: 1 if np.isinf(-np.inf if j % 3 else j) or np.isnan(j) else 2,
    lambda i, j: np.isclose(j / 3, 10 / 3 + 1e-9),
    lambda i, j: np.isclose(REALS[i, j], np.inf if j == 5 else 4, 0.1, atol=1),
    lambda i, j: np.argmin(REALS[j]) + 100 * INTS[j].argmax(),
    lambda i, j: np.argmax([j % 7, 3, j % 5]),
    lambda i, j: np.var(REALS[i][: j + 1]),
    lambda i, j: REALS[j].std(),
    lambda i, j: np.abs(j - i),
    lambda i, j: np.abs(REALS[i, j] - 4) ** 2 + np.square(REALS[j, i]),
    lambda i, j: np.fabs(j - i) + np.float64(j),
    lambda i, j: np.hypot(REALS[i, j], j),
    lambda i, j: np.logaddexp(REALS[i, j], -np.inf if j % 5 == 0 else REALS[j, j]),
    lambda i, j: np.logaddexp(j, 7),
    lambda i, j: np.maximum(REALS[i, j] - 4, 0),
    lambda i, j: np.minimum(j, 9),
    lambda i, j: np.min([j, 9, 20.5 if j % 2 else 20]),
    lambda i, j: np.max([REALS[k, j] for k in range(i)]),
    lambda i, j: REALS[j].min() + INTS[j].max(),
    lambda i, j: np.sum(REALS[i][:j]),
    lambda i, j: np.sum(REALS[i][j::-1]),
    lambda i, j: np.sum([REALS[k, j] * k for k in range(i)]),
    lambda i, j: INTS[i][:j].sum(),
    lambda i, j: REALS[j].mean(),
    lambda i, j: np.clip(j - 5, 0, 20) + np.clip(REALS[i, j], 2, 7.5),
    lambda i, j: np.sum(POINTS[i, :] * REALS[j, 4:7]),
    lambda i, j: np.sum((FEATURES[i] - FEATURES[j]) ** 2),
    lambda i, j: abs(POINTS[i] / 3 - POINTS[j]).sum(),
    lambda i, j: math.dist(POINTS[i], POINTS[j]) + math.hypot(*(i, j)),
)
def test_functions(cost):
    check(cost)


@each(
    lambda i, j: np.exp(REALS[i, j]) - np.expm1(j / 40),
    lambda i, j: np.log(REALS[i, j]) + np.log2(INTS[i, j]) * np.log10(j + 1) - np.log1p(j),
    lambda i, j: np.linalg.norm(FEATURES[i] - FEATURES[j]),
    lambda i, j: np.linalg.norm(FEATURES[j]),
    lambda i, j: np.sin(REALS[i, j]) + np.cos(j),
    lambda i, j: np.tan(j) + np.arctan(j) + np.arctan2(j, REALS[i, j]),
    lambda i, j: np.arcsin(j / 40) - np.arccos(j / 50),
    lambda i, j: np.sinh(j / 9) + np.cosh(j / 7),
    lambda i, j: np.tanh(j / 9),
    lambda i, j: np.linalg.norm([i, j]),
    lambda i, j: np.dot(POINTS[i], FEATURES[j][:3]),
)
def test_functions_that_depend_on_the_processor(cost):
    check(cost, may_step_aside=True)


LONG, KNOTS = RANDOM.normal(size=8192), np.sort(REALS[3])
GAPS = np.where(REALS[0] > 6, np.nan, REALS[0])
CUBE = REALS.reshape(40, 8, 5)


@each(
    lambda i, j: np.sum(LONG) + LONG[: j * 233].sum(),
    lambda i, j: np.sum(LONG[j * 11 + 90 :: -1]) + np.sum(LONG[j::7]),
    lambda i, j: np.sum((LONG[j : 30 * j] - REALS[i, j]) ** 2),
    lambda i, j: LONG[j : 40 * j + 1].var() + np.std(INTS[j]),
    lambda i, j: INTS[j, 3:].mean() + np.prod(REALS[i, : j % 5 + 1]),
    lambda i, j: np.max(REALS[:, j] - REALS[j]) + np.amin(-REALS[5:i:2, -j]),
    lambda i, j: CUBE[j, :, 2].sum() + CUBE[::-1, j % 8, -1].sum(),
    lambda i, j: np.array([j, REALS[i, j]])[0],
    lambda i, j: np.array([k if j % 2 else k / 2 for k in range(j + 1)])[-1],
    lambda i, j: np.sum([k if j % 2 else k / 3 for k in range(j + 1)]),
    lambda i, j: np.asarray([j, 3], dtype=float).max() + np.array((i, j), np.float64)[1],
    lambda i, j: np.sum(np.arange(j + 1) * REALS[i, : j + 1]),
    lambda i, j: sum(k for k in np.arange(40, j, -3)),
    lambda i, j: (INTS[j] + [k * j for k in range(40)])[5:].argmin(),
    lambda i, j: np.maximum(REALS[j] - 5, 0)[3:j].sum(),
    lambda i, j: np.sqrt([j, 2, 3]).sum(),
    lambda i, j: REALS[j][INTS[i]].sum(),
    lambda i, j: INTS[j] @ INTS[:, j] + INTS[j].dot(range(40)),
    lambda i, j: (INTS @ INTS[j])[i] - (INTS[j] @ INTS)[j],
    lambda i, j: np.linalg.norm(REALS[i] - REALS[j], 1) + np.linalg.norm(INTS[j], ord=np.inf),
    lambda i, j: np.searchsorted(KNOTS, j / 3.5) + 100 * np.searchsorted(KNOTS, KNOTS[j]),
    lambda i, j: np.searchsorted(KNOTS[:j], KNOTS[7], side="right"),
    lambda i, j: 1.0 if np.isnan(GAPS[j]) else GAPS[j],
    lambda i, j: max(2, GAPS[j]) + min(3.5, GAPS[j]),
)
def test_rows(cost):
    check(cost)


@each(
    lambda i, j: np.interp(j / 3.5, KNOTS, REALS[j]) + np.interp(KNOTS[j], KNOTS, INTS[i]),
    lambda i, j: np.interp(j / 3, KNOTS, [k * j if k else 0.5 for k in range(40)]),
    lambda i, j: REALS[j, :15] @ REALS[i, 3:18],
    lambda i, j: np.dot(REALS[j, :9], [k if j % 2 else k / 7 for k in range(9)]),
    lambda i, j: REALS[:3, j].dot(REALS[j, 5:8]),
    lambda i, j: max(np.log(j % 3), np.log10(j % 2 * 0.5), -9),
)
def test_rows_that_depend_on_the_processor(cost):
    check(cost, may_step_aside=True)


@each(
    lambda i, j: REALS[i] @ REALS[j],
    lambda i, j: np.dot(REALS[:9, j], REALS[i, :9]),
    lambda i, j: np.dot(np.array([j, 0.1, 2, 0.3, 4, 0.5, 6, 0.7, 8.9, 1])[::2], REALS[i, :5]),
    lambda i, j: np.dot(REALS[i, : j + 1], REALS[j, : j + 1]),
    lambda i, j: REALS[j] @ REALS @ (REALS @ REALS[i]),
    lambda i, j: np.linalg.norm(REALS[j]) + np.sum(REALS[j] ** 0.3),
)
def test_what_only_close_floats_allow(cost):
    with pytest.raises(subproblem.UnsupportedError, match='needs `floats="close"`'):
        costs(strict, cost)
    expected = costs(functools.cache, cost)[0]
    found, pick = costs(subproblem.cache(strict=True, floats="close"), cost)
    assert [*map(type, found)] == [*map(type, expected)]
    assert found == pytest.approx(expected, rel=1e-14)
    assert pick.solutions(31, 35)[0][-1].value == pytest.approx(expected[0], rel=1e-14)


def filled(i, j):
    row, twos = np.zeros(j + 1), np.full(3, 2.0)
    same, copy, before = np.asarray(row), np.array(row), row + 1
    for k in range(j + 1):
        row[-k] = k if k % 2 else REALS[i, k]
        twos[k % 3] *= k + 0.5
    return row.max() + same[j // 2] + copy[0] + before[-1] + np.sum(twos * np.ones(3))


def stores_an_int(i, j):
    row = np.empty(2)
    row[0] = row[1] = j
    return row[j % 2] // 2


def snapshots_a_list(i, j):
    items = [k / 3 for k in range(j + 40)]
    row = np.array(items) * 2
    items[0] = 9.0
    return row[0] + row[j]


@pytest.mark.parametrize("cost", [filled, stores_an_int, snapshots_a_list])
def test_rows_that_change(cost):
    check(cost)


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
def test_a_conversion_gives_the_very_row():
    @subproblem.cache(strategy="memo")
    def stored(i):
        row = np.zeros(4)
        same = np.float64(row)
        row[1] = i
        return stored(i - 20) if i > 20 else same[1]

    assert stored(23) == 3.0


HUGE = RANDOM.random((1100, 1000), np.float32)


def test_an_array_that_stays_packed_for_the_tracer():
    def cost(i, j):
        total = HUGE[j, -j] * 0.1 + HUGE[j][i:].sum() + HUGE[:9, j].max() + HUGE[i].mean()
        return total + max(HUGE[j]) + [*reversed(HUGE[j])][j] * len(HUGE[i]) / HUGE.shape[1]

    check(cost)


def test_a_loop_of_calls_keeps_numpys_earlier_results():
    def totals(cache):
        @cache
        def total(i):
            return sum(LONG[j] * total(i - j) / 90 for j in range(1, min(i, 300) + 1)) + 1

        return repr([total(i) for i in range(600)]), total

    found, total = totals(subproblem.cache)
    assert found == totals(functools.cache)[0]
    assert total.report().strategy != "python"


SINGLES = REALS.astype(np.float32)
BYTES, SHORTS, WORDS = (INTS.astype(dtype) for dtype in (np.uint8, np.int16, np.int32))
SIGNED, UNSIGNED = INTS.astype(np.int8), INTS.astype(np.uint32)


@each(
    lambda i, j: (SINGLES[i, j] * 0.1 + j) / SINGLES[j, i] - 0.3,
    lambda i, j: (SINGLES[i, j] - SINGLES[j, i]) ** 2,
    lambda i, j: SINGLES[i, j] * SHORTS[i, j],
    lambda i, j: SINGLES[i, j] + REALS[i, j],
    lambda i, j: SINGLES[i, j] == float(REALS[i, j]),
    lambda i, j: math.sqrt(-SINGLES[i, j] * -3),
    lambda i, j: BYTES[i, j] * 3 + j,
    lambda i, j: SIGNED[i, j] - BYTES[j, i],
    lambda i, j: WORDS[i, j] - UNSIGNED[j, i],
    lambda i, j: -SHORTS[i, j] * WORDS[j, i] % 5,
    lambda i, j: BYTES[i, j] / SHORTS[j, i],
    lambda i, j: np.sqrt(SINGLES[i, j]) * 0.1,
    lambda i, j: np.sqrt(WORDS[i, j]),
    lambda i, j: SINGLES[j, :j].sum(),
    lambda i, j: SINGLES[j].mean() + SINGLES[:, j].std() + np.max(SINGLES[j] * 0.1),
    lambda i, j: np.sum((SINGLES[i] - SINGLES[j]) ** 2),
    lambda i, j: SIGNED[j].sum() * 100 + BYTES[j].min(),
    lambda i, j: SINGLES[i, j] + max(0.0, REALS[i, j] - 5),
    lambda i, j: max(0.0, INTS[i, j] - 5.5) - SINGLES[i, j],
)
def test_narrow_types(cost):
    check(cost)


@each(
    lambda i, j: np.exp(SINGLES[i, j]) - np.log(SINGLES[j, i]) * np.tanh(SINGLES[j, j] / 9),
    lambda i, j: np.hypot(SINGLES[i, j], j / 3) + np.sin(SINGLES[j]).sum(),
    lambda i, j: np.arctan2(SINGLES[i, j], REALS[i, j]),
)
def test_numpys_own_routines_for_singles(cost):
    check(cost)


def test_a_single_that_an_int_widens_is_solved_but_not_traced():
    with pytest.raises(subproblem.UnsupportedError, match="NumPy's ints widens"):
        check(lambda i, j: SINGLES[i, j] * WORDS[i, j])


SERIES = pd.Series(REALS[0], pd.date_range("2025-01-01", periods=40))
NUMBERED = pd.Series(INTS[0])
FRAME = pd.DataFrame({"price": REALS[1], "size": INTS[1], "label": "x"})


@each(
    lambda i, j: SERIES.iloc[j] + SERIES.iat[-j] * len(SERIES),
    lambda i, j: SERIES.values[j] * SERIES.size,
    lambda i, j: NUMBERED[j] - NUMBERED.loc[i],
    lambda i, j: FRAME["size"][j] * len(FRAME),
    lambda i, j: FRAME.price.iloc[j] + FRAME.loc[j, "size"] - FRAME.at[i, "price"],
)
def test_pandas(cost):
    check(cost)


SHUFFLED = pd.Series(INTS[0], np.arange(40)[::-1])


@each(
    lambda i, j: BYTES[i, j] - BYTES[j, i],
    lambda i, j: BYTES[i, j] + 10 * j,
    lambda i, j: -BYTES[i, j],
    lambda i, j: np.sqrt(BYTES[i, j]),
    lambda i, j: np.sqrt(True),
    lambda i, j: np.log(j - 1),
    lambda i, j: BYTES[j].sum(),
    lambda i, j: len(KNOTS[np.arange(j + 9)]),
    lambda i, j: np.sum(SINGLES[i, :j] * 2),
    lambda i, j: np.exp(SINGLES[i, j] if j % 2 else 0.1),
    lambda i, j: np.sum(REALS[i, :j] + REALS[j, : j % 2 * j + 1 - j % 2]),
    lambda i, j: np.sum(REALS[j][REALS[j] > 4]),
    lambda i, j: np.sum(np.arange(j / 2)),
    lambda i, j: np.interp(j / 4, REALS[0], REALS[1]),
    lambda i, j: np.max(GAPS[: j + 1]),
    lambda i, j: np.array([j, 1], dtype=np.int8)[0],
    lambda i, j: np.minimum(-0.0 * j, 0.0),
    lambda i, j: np.sum([k for k in range(j)]),
    lambda i, j: np.emath.sqrt(j - 3),
    lambda i, j: (SINGLES[i, j] if j % 2 else 0.1) + 0.7,
    lambda i, j: min(SINGLES[i, j], float(REALS[i, j])),
    lambda i, j: POINTS[i] - POINTS[j],
    lambda i, j: np.sum(POINTS[j] ** 0.3),
    lambda i, j: np.power(REALS[i, j], 2),
    lambda i, j: {(0,): [1]}[0, :][0],
    lambda i, j: SHUFFLED[j],
    lambda i, j: NUMBERED[j - 1],
    lambda i, j: SERIES.iloc[j:][0],
    lambda i, j: FRAME.size + j,
    lambda i, j: j in NUMBERED,
)
def test_what_numpy_does_otherwise(cost):
    matches_python = matches(lambda cache: raises(cache, cost))
    matches_python()


def raises(cache, cost):
    try:
        return costs(cache, cost)[0]
    except (LookupError, OverflowError, TypeError) as error:
        return type(error).__name__.lower()


@steps_aside("whole array")
def test_a_row_that_is_changed_in_place(cache):
    grid = np.ones((3, 2))

    @cache
    def total(i):
        row = grid[i]
        row += 1
        return row[0] + total(i - 1) if i else 0

    return total(2), grid.sum()


@matches
def test_a_series_that_changes(cache):
    prices = pd.Series([1.0, 2.0, 3.0, 4.0])

    @cache
    def total(i):
        return prices.iloc[i] + total(i - 1) if i >= 0 else 0

    first = total(1)
    prices.iloc[3] = 40.0
    return first, total(3)


def alignment(cache, a, b, scores):
    @cache
    def best(i, j):
        if i == 0 or j == 0:
            return -2 * (i + j)
        match = best(i - 1, j - 1) + scores[a[i - 1], b[j - 1]]
        return max(match, best(i - 1, j) - 2, best(i, j - 1) - 2)

    return best


@agrees
def test_the_type_follows_the_winning_choices(cache):
    kinds = [np.eye(9, dtype=np.int32) * 9 - 8, np.full((9, 9), -9.0)]
    return [alignment(cache, INTS[0], INTS[1], scores)(40, 33) for scores in kinds]


def test_a_minimum_of_ints_and_floats_gets_a_table():
    def warping(cache):
        @cache
        def warp(i, j):
            if i == 0 or j == 0:
                return 0 if i == j else np.inf
            steps = [warp(i - 1, j), warp(i, j - 1), warp(i - 1, j - 1)]
            return np.abs(REALS[0, i] - REALS[1, j]) + np.min(steps)

        return warp

    warp = warping(eager)
    assert repr(warp(39, 35)) == repr(warping(functools.cache)(39, 35))
    assert warp.report().strategy == "table"


def test_a_band_costs_its_own_cells():
    x, radius = np.sin(np.arange(20_000)), 10

    @eager
    def warp(i, j):
        if i == 0 or j == 0 or abs(i - j) > radius:
            return 0.0 if i == j else math.inf
        return abs(x[i - 1] - x[j - 1]) + min(warp(i - 1, j), warp(i, j - 1), warp(i - 1, j - 1))

    assert repr(warp(len(x), len(x))) == repr(np.float64(0))
    assert warp.report().strategy == "table"
    assert warp.report().states < 3 * radius * len(x)


# Operands of every size, in rows long enough for vectors.
SIZES = (RANDOM.uniform(1, 2, (2, 3000)) * 2.0 ** RANDOM.integers(-500, 500, (2, 3000))).tolist()
EXPONENTS = RANDOM.uniform(-740, 709, 3000).tolist()
NEAR_ONE = (1 + RANDOM.normal(size=3000) * 2.0 ** -RANDOM.integers(3, 40, 3000)).tolist()
MODERATE = RANDOM.normal(0, 30, 3000).tolist()


def row(floats, cost):
    """`cost` of each column, computed in one table. The row's number keeps it from being tabulated."""

    @subproblem.cache(strict=True, strategy="table", floats=floats)
    def value(i, j):
        if i == 0:
            return 0.0
        if i == 1:
            return cost(i, j)
        return value(i - 1, j) + 0.0 * value(i - 1, max(j - 1, 0))

    value(3000, 2999)
    found = [value(3000 - 2999 + j, j) for j in reversed(range(1, 3000))]
    assert value.report().strategy == "table"
    return np.array(found), np.array([cost(1, j) for j in reversed(range(1, 3000))])


@each(
    lambda i, j: math.exp(EXPONENTS[j] * i),
    lambda i, j: math.log(SIZES[0][j] * i),
    lambda i, j: math.log(NEAR_ONE[j] * i),
    lambda i, j: (SIZES[0][j] * i) ** 2,
    lambda i, j: (MODERATE[j] * i) ** 2,
    lambda i, j: math.hypot(MODERATE[j] * i, EXPONENTS[j], NEAR_ONE[j]),
)
def test_close_floats_keep_to_their_bound(cost):
    found, expected = row("exact", cost)
    assert found.tolist() == expected.tolist()
    found, expected = row("close", cost)
    assert np.all(np.abs(found - expected) <= 4 * np.spacing(np.abs(expected)))


def test_only_a_group_that_is_all_close_may_differ():
    def total(floats):
        @subproblem.cache(strict=True, strategy="table", floats=floats)
        def inner(i, j):
            x = MODERATE[i] - MODERATE[j]
            return abs(x**2 - x * x) + inner(i - 1, j) + inner(i - 1, j + 1) if i else 0.0

        @subproblem.cache(strict=True, strategy="table", floats="close")
        def outer(i):
            return inner(i, 0)

        return outer(200)

    assert total("close") == 0 < total("exact")


@pytest.mark.parametrize("name", ["american_option", "battery", "dtw_band", "inventory", "viterbi"])
def test_a_benchmark(name, tmp_path):
    fields = Path(__file__).parents[2] / "bench" / "fields"
    load = runpy.run_path(str(fields / "run.py"))["load"]
    arguments = runpy.run_path(str(fields / name / "inputs.py"))["arguments"]("small")
    solve = load(fields / name, "subproblem", {"strict": True}, tmp_path)
    expected = json.loads((fields / "expected.json").read_text())[name]["small"]
    assert solve(**arguments) == pytest.approx(expected, rel=1e-13)


@agrees
def test_functions_that_share_a_table(cache):
    prices = INTS[0].tolist()

    @cache
    def free(day, left):
        if day == 0 or left == 0:
            return 0 if day == 0 else -math.inf
        return max(free(day - 1, left), holding(day - 1, left - 1) + prices[day])

    @cache
    def holding(day, left):
        if day == 0:
            return -math.inf
        return max(holding(day - 1, left), free(day - 1, left) - prices[day])

    return free(39, 9), [holding(day, left) for day in (39, 38, 5, 0) for left in (9, 8, 1, 12)]
