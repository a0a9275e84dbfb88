"""A loop of calls on a large array, which may change between any two of them."""

import functools

import numpy as np
import pytest
import subproblem
from subproblem import _debt, _replay

HEIGHT, WIDTH = 12, 40


def scene(cache, columns=2000):
    """Only a corner of the array is used, so that Python can replay the calls."""
    energy = np.random.default_rng(1).random((HEIGHT, columns))

    @cache
    def seam(i, j):
        above = (seam(i - 1, k) for k in (j - 1, j, j + 1) if 0 <= k < WIDTH)
        return energy[i, j] + (min(above) if i else 0.0)

    return energy, seam


def stores(energy, seam):
    found = []
    for j in range(WIDTH):
        found.append(seam(HEIGHT - 1, j))
        energy[HEIGHT - 1, (j + 1) % WIDTH] = 9
    return found


def updates_a_view(energy, seam):
    found, row = [], energy[HEIGHT - 1]
    for j in range(WIDTH):
        found.append(seam(HEIGHT - 1, j))
        row += 1
    return found


def calls_a_method(energy, seam):
    return [(seam(HEIGHT - 1, j), energy.fill(j))[0] for j in range(WIDTH)]


def calls_a_helper(energy, seam):
    def spoil(j):
        energy[-1] = j
        return j

    return max(seam(HEIGHT - 1, spoil(j)) for j in range(WIDTH))


def feeds_all(energy, seam):
    found = []

    def note(value):
        found.append(value)
        energy[-1] = len(found)
        return True

    all(note(seam(HEIGHT - 1, j)) for j in range(WIDTH))
    return found


def goes_through_a_generator(energy, seam):
    def columns():
        for j in range(WIDTH):
            energy[-1] = j
            yield j

    found = []
    for j in columns():
        found.append(seam(HEIGHT - 1, j))
    return found


def consumes_a_generator(energy, seam):
    found = []
    for value in (seam(HEIGHT - 1, j) for j in range(WIDTH)):
        found.append(value)
        energy[-1] = len(found)
    return found


def resumes_a_generator(energy, seam):
    values, found = (seam(HEIGHT - 1, j) for j in range(WIDTH)), []
    while len(found) < WIDTH:
        found.append(next(values))
        energy[-1] = len(found)
    return found


def changes_between_loops(energy, seam):
    found = []
    for start in 0, 20:
        found.append(min(seam(HEIGHT - 1, j) for j in range(start, start + 20)))
        for j in range(start, start + 20):
            found.append(seam(HEIGHT - 2, j))
        energy[-1] += 5
    return found


def has_a_handler(energy, seam):
    found = []
    for j in range(WIDTH):
        try:
            found.append(seam(HEIGHT - 1, j) / (j % 9 > 0) + 1 // (j % 9))
        except ZeroDivisionError:
            energy[-1] = j
    return found


def has_an_object(energy, seam):
    class Total:
        def __add__(self, value):
            energy[-1] += 1
            found.append(value)
            return self

    total, found = Total(), []
    for j in range(WIDTH):
        total = total + seam(HEIGHT - 1, j)
    return found


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize(
    "driver",
    [
        stores,
        updates_a_view,
        calls_a_method,
        calls_a_helper,
        feeds_all,
        goes_through_a_generator,
        consumes_a_generator,
        resumes_a_generator,
        changes_between_loops,
        has_a_handler,
        has_an_object,
    ],
)
def test_a_change_between_calls_is_seen(driver):
    assert driver(*scene(subproblem.cache(strategy="table"))) == driver(*scene(functools.cache))


def test_a_loop_in_a_cached_function_keeps_the_engine():
    energy = np.random.default_rng(2).random((600, 900), np.float32)
    height, width = energy.shape
    row = energy[0]
    for own in energy[1:]:
        padded = np.pad(row, 1, constant_values=np.inf)
        row = own + np.minimum(np.minimum(padded[:-2], padded[2:]), row)

    @subproblem.cache
    def seam(i, j):
        if i == 0:
            return energy[0, j]
        return energy[i, j] + min(seam(i - 1, k) for k in (j - 1, j, j + 1) if 0 <= k < width)

    @subproblem.cache
    def least():
        return min(seam(height - 1, j) for j in range(width))

    assert least() == row.min()
    assert seam.report().strategy == "table"


def seams(cache, dtype, change):
    """So many calls on so large an array that each comes to check only what it reads."""
    energy = np.random.default_rng(3).integers(9, size=(150, 20_000)).astype(dtype)
    weights = np.ones(20_000)

    @cache
    def seam(i, j):
        above = (seam(i - 1, k) for k in (j - 1, j, j + 1) if k >= 0)
        return energy[i, j] * weights[7] + (min(above) if i else 0.0)

    found = []
    for j in range(0, 600, 2):
        if j == 500:
            change(energy, weights)
        found.append(seam(149, j))
    return found, seam


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize(
    ("dtype", "change", "is_ever_read"),
    [
        (np.uint16, lambda energy, _: energy[:, :300].fill(0), False),
        (np.float32, lambda energy, _: energy[:, 800:].fill(0), False),
        (np.int64, lambda _, weights: weights[100:].fill(0), False),
        (np.int16, lambda energy, _: energy[149, 590:591].fill(99), True),
        (np.float64, lambda energy, _: energy[:30].fill(0), True),
        (np.int32, lambda _, weights: weights[7:8].fill(2), True),
    ],
)
def test_only_a_change_that_is_read_ends_the_engines_work(dtype, change, is_ever_read):
    (found, seam), (expected, plain) = (
        seams(cache, dtype, change) for cache in (subproblem.cache, functools.cache)
    )
    assert repr(found) == repr(expected)
    assert (seam.report().strategy == "python") == is_ever_read
    assert [seam(i, j) for i in (5, 40) for j in (3, 450, 820)] == [
        plain(i, j) for i in (5, 40) for j in (3, 450, 820)
    ]


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
def test_an_uncached_helper_sees_a_change():
    ones = np.ones(2_000_000, dtype=np.int64)

    def prefix(i):
        return prefix(i - 1) + ones[i] if i else 0

    @subproblem.cache
    def chain(query, k):
        return max(chain(query, k - 1), chain(query, k // 2)) if k else prefix(10)

    chain(-1, 30_199)
    assert {chain(query, 20) for query in range(300)} == {10}
    ones[5] = 1000
    assert chain(9999, 20) == 1009


def grids(cache, spelling):
    """The entries that a large call leaves, as they show once the data has changed."""
    costs = [k * k % 11 for k in range(300)]

    @cache
    def edge(i):
        return costs[i] + (edge(i - 2) if i > 1 else 0)

    @cache
    def plain(i, j):
        if i == 0 or j <= 0:
            return edge(i)
        return costs[j] + min(plain(i - 1, j), plain(i - 1, j - 1 - costs[i] % 2))

    @cache
    def named(i, j=0):
        return costs[j] + min(named(i - 1, j=j), named(i - 1, j + 1)) if i else costs[j]

    @cache
    def paired(i, j):
        return (paired(i - 1, j)[0] + paired(i - 1, j + 1)[1] / 4, costs[j]) if i else (0.5, 1)

    grid = {"plain": plain, "named": named, "paired": paired}[spelling]
    start = 280 if spelling == "plain" else 0
    found = [grid(3, 4), grid(280, start), grid(281, start)]
    costs[:] = [k % 7 for k in range(300)]
    found += [grid(i, j) for i in range(0, 140, 3) for j in range(0, 150, 7)]
    return found + [edge(i) for i in range(300)], grid.cache_info().currsize


@pytest.mark.filterwarnings("ignore::subproblem.FallbackWarning")
@pytest.mark.parametrize("spelling", ["plain", "named", "paired"])
def test_a_large_debt_gives_pythons_entries(spelling, monkeypatch):
    replays = []
    monkeypatch.setattr(_debt, "replay", lambda *all: replays.append(0) or _replay.replay(*all))
    assert grids(subproblem.cache, spelling) == grids(functools.cache, spelling)
    assert bool(replays) == (spelling == "named")
