"""A loop of calls on a large array, which may change between any two of them."""

import functools

import numpy as np
import pytest
import subproblem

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
