"""The tuned solvers as Python functions."""

import random
from decimal import Decimal
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest

from subproblem import classics

EXAMPLES = Path(__file__).parents[2] / "examples"

CASES = {
    "knapsack": (([5, 4, 6, 4], [10, 40, 30, 50], 10), 90),
    "rod_cutting": (([1, 5, 8, 9], 4), 10),
    "longest_increasing_subsequence": ((np.array([3, -1, 2, 0, 5]),), 3),
    "coin_change": (((2, 4), 7), -1),
    "dungeon_game": (([[-1, -5], [2, -4]],), 4),
    "two_keys_keyboard": ((np.int64(12),), 7),
    "triangle": (([[2], [3, 4], [6, 5, 1]],), 7),
    "minimum_falling_path_sum": ((np.array([[1, 9, 9], [9, 9, 0]]),), 9),
    "minimum_cost_for_tickets": ((range(1, 9), [2, 7, 15]), 9),
    "minimum_refueling_stops": ((10, 4, [(3, 3), (4, 6)]), 1),
    "grid_traveler": ((10_001, 10_001), comb(20_000, 10_000)),
    "unique_paths_ii": ((np.eye(3, 3, 2, dtype=bool),), 5),
    "knight_dialer": ((10**18,), 805313014),
    "count_vowels_permutation": ((2,), 10),
    "ways_to_stay": ((3, 2), 4),
    "knight_probability": ((3, 1, 0, 0), 0.25),
    "soup_servings": ((25,), 0.625),
    "partition_equal_subset_sum": ((iter([1, 2, 3]),), True),
    "subset_sum": (([0.1, 0.2, -4], 0.3), True),
}


@pytest.mark.parametrize("name", CASES)
def test_each_solver(name):
    args, expected = CASES[name]
    value = getattr(classics, name)(*args).value
    assert type(value) is type(expected)
    assert value == expected


def test_a_knapsack_of_decimals_is_exact():
    weights, values = [0.1, 0.2, Decimal("0.3")], [1.1, 2.2, 3]
    answer = classics.knapsack(weights, values, 0.3, names=["pen", "ink", "pad"])
    assert (answer.value, answer.solution["names"]) == (Decimal("3.3"), ["pen", "ink"])
    assert "ink" in str(answer)


def test_options():
    assert classics.grid_traveler(3, 3, modulus=4).value == 2
    assert classics.knight_dialer(1, keypad="12/34", modulus=None).value == 4
    assert classics.knapsack([2], [3], 9, quantities=[3]).value == 9


def test_errors_name_the_argument_or_the_limit():
    with pytest.raises(ValueError, match=r"`coins\[1\]` must be 0 or more"):
        classics.coin_change([1, -2], 5)
    with pytest.raises(TypeError, match="`coins`.*`complex`"):
        classics.coin_change([1j], 5)
    with pytest.raises(TypeError, match="timeout"):
        classics.coin_change([1], 5, timeout=1)
    with pytest.raises(MemoryError):
        classics.knight_probability(3000, 3000, 1, 1, memory_limit=1000)
    with pytest.raises(TimeoutError):
        classics.knight_probability(9000, 9000, 1, 1, time_limit=0.01)


def test_subset_sums_agree_with_brute_force():
    dice = random.Random(1)
    for _ in range(200):
        nums = [Decimal(dice.choice([-1, 1, 1]) * dice.randint(1, 40)) / 10 for _ in range(7)]
        target = Decimal(dice.randint(-30, 120)) / 10
        totals = {items: sum(nums[i] for i in items) for items in subsets(len(nums))}
        answer = classics.subset_sum(map(float, nums), target, solutions=200)
        matches = {items for items, total in totals.items() if total == target}
        assert answer.value is bool(matches)
        if matches:
            assert {tuple(match["items"]) for match in answer.solution["matches"]} == matches
            assert answer.solution["unique"] is (len(matches) == 1)
        else:
            below = max((total for total in totals.values() if total < target), default=None)
            assert (answer.solution["nearest_below"] or {}).get("total") == below


@pytest.mark.parametrize("per_group, counts", [("one", {1}), ("at-most-one", {0, 1})])
def test_groups_and_limits_agree_with_brute_force(per_group, counts):
    dice = np.random.default_rng(2)
    groups = ["a", "a", "a", 7, 7, None, None, None]
    for _ in range(100):
        weights, values = dice.integers(0, 20, (8, 2)) / 4, dice.integers(0, 30, 8)
        capacity = dice.integers(5, 50, 2) / 4
        totals = [
            values[list(items)].sum()
            for items in subsets(8)
            if (weights[list(items)].sum(axis=0) <= capacity).all()
            and len(items) <= 4
            and all([groups[i] for i in items].count(group) in counts for group in ["a", 7])
        ]
        for shape in [weights, weights.T, {"kg": weights[:, 0], "l": weights[:, 1]}]:
            rules = {"groups": groups, "per_group": per_group, "max_items": 4}
            assert classics.knapsack(shape, values, capacity, **rules).value == max([-1, *totals])


def test_a_workbook_takes_the_commands_options(tmp_path):
    columns = {"weight_column": "Cost", "value_column": "Points", "group_column": "Position"}
    picks = tmp_path / "picks.csv"
    answer = classics.knapsack_from_sheet(
        EXAMPLES / "team.xlsx", "35,000", sheet=1, output=picks, **columns
    )
    assert answer.value == Decimal("237.2")
    assert picks.read_text().splitlines()[:2] == ["Name,Position,Cost,Points", "P0,PG,7300,37.6"]


def test_a_sheets_notes_and_refusals_spell_options_as_keywords(tmp_path):
    path = tmp_path / "ledger.csv"
    path.write_text("Payee;Amount\nCafé;1,5\nBar;2\nBoth;3,5\nTotal;3,5", encoding="cp1252")
    with pytest.raises(ValueError, match='ledger.csv:2: .* encoding="windows-1252"'):
        classics.subset_sum_from_sheet(path, 2)
    with pytest.raises(ValueError, match='ledger.csv:4: .* skip_rows="4"'):
        classics.subset_sum_from_sheet(path, 2, encoding="cp1252")
    answer = classics.subset_sum_from_sheet(path, "3,5", encoding="cp1252", skip_rows=[4])
    assert answer.solution["names"] == ["Café", "Bar"]
    assert answer.notes == ["skipped line 5, which is a summary of other rows"]
    with pytest.raises(TypeError, match="subset_sum_from_sheet.*'column'"):
        classics.subset_sum_from_sheet(path, 2, column="Amount")
    with pytest.raises(FileNotFoundError):
        classics.subset_sum_from_sheet(tmp_path / "missing.csv", 2)


def subsets(count):
    return (items for size in range(count + 1) for items in combinations(range(count), size))
