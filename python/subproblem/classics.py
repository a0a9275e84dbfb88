"""Tuned solvers for 19 classic problems.

>>> from subproblem.classics import coin_change
>>> answer = coin_change([1, 3, 4], 6)
>>> answer.value, answer.solution
(2, {'coins': [{'coin': 3, 'count': 2}]})

A sequence may be a list, a tuple, a range or a NumPy array. A bad argument raises `ValueError`.
Each solver also takes `time_limit`, in seconds, and `memory_limit`, in bytes; past those it raises
`TimeoutError` or `MemoryError`.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict, Unpack

from . import _native
from ._results import Fields

Whole: TypeAlias = SupportsIndex
Wholes: TypeAlias = Iterable[SupportsIndex]
Grid: TypeAlias = Iterable[Iterable[SupportsIndex]]
Amount: TypeAlias = SupportsIndex | float | Decimal
PerGroup: TypeAlias = Literal["one", "at-most-one"]
Path: TypeAlias = str | os.PathLike[str]

MODULUS = 10**9 + 7

# Enough for the reader to see that a file is over its limit.
_MOST_BYTES_READ = 2**27


class Limits(TypedDict, total=False):
    time_limit: float | None
    memory_limit: int | None


class SheetOptions(Limits, total=False):
    """The command's options for spreadsheets. Rows are line numbers, or text such as "20-25"."""

    sheet: str | int | None
    encoding: str | None
    name_column: str | None
    weight_column: str | Iterable[str] | None
    value_column: str | None
    quantity_column: str | None
    group_column: str | None
    amount_column: str | None
    decimal_mark: Literal["point", "comma"] | None
    blank_group: Literal["above", "none"] | None
    skip_rows: int | Iterable[int] | str | None
    keep_rows: int | Iterable[int] | str | None
    output: Path | None


class Answer(Fields):
    """What a solver found. `str` gives it as `subproblem solve` prints it."""

    def __init__(
        self, value: Any, solution: Any, algorithm: str, text: str, notes: Sequence[str] = ()
    ) -> None:
        self.value = value
        """The answer, or -1 if there is no way."""
        self.solution = solution
        """The choices that reach it, or `None` if there are none to give."""
        self.algorithm = algorithm
        self._text = text
        self._notes = list(notes)

    @property
    def notes(self) -> list[str]:
        """What was left out of a sheet, or assumed about it."""
        return self._notes

    def __str__(self) -> str:
        return "".join(f"note: {note}\n" for note in self._notes) + self._text


def knapsack(
    weights: Iterable[Amount] | Iterable[Iterable[Amount]] | Mapping[str, Iterable[Amount]],
    values: Iterable[Amount],
    capacity: Amount | Iterable[Amount] | Mapping[str, Amount],
    *,
    quantities: Iterable[Whole | Literal["unlimited"]] | Whole | Literal["unlimited"] | None = None,
    names: Iterable[str] | None = None,
    groups: Iterable[str | Whole | None] | None = None,
    per_group: PerGroup | None = None,
    max_items: Whole | None = None,
    **limits: Unpack[Limits],
) -> Answer:
    """The greatest total value that fits. Fractional amounts are exact, and give a `Decimal`.

    For several limits, give a row of weights for each item, or a dict or DataFrame with a column
    for each limit, and a capacity for each. `groups` has each item's group, or `None`; one item is
    chosen from each, or with `per_group="at-most-one"` perhaps none.

    At a limit it gives the best packing so far, and `solution["optimal"]` is false.
    """
    items = {"weights": weights, "values": values, "quantities": quantities, "names": names}
    rules = {"groups": groups, "per_group": per_group, "max_items": max_items}
    return _solve("knapsack", limits, capacity=capacity, **items, **rules)


def knapsack_from_sheet(
    path: Path,
    capacity: Amount | Iterable[Amount] | str,
    *,
    per_group: PerGroup | None = None,
    max_items: Whole | None = None,
    **options: Unpack[SheetOptions],
) -> Answer:
    """`knapsack`, for the items in a CSV file or an .xlsx or .ods workbook.

    A capacity that is a string is read as the sheet's own numbers are. The answer's `notes` say
    what was left out, and a sheet that could be misread raises `ValueError`.
    """
    rules = {"per_group": per_group, "max_items": max_items}
    return _solve("knapsack", options, path, capacity=capacity, **rules)


def rod_cutting(prices: Wholes, length: Whole, **limits: Unpack[Limits]) -> Answer:
    """The best revenue from a rod, when a piece of length k + 1 sells for `prices[k]`."""
    return _solve("rod-cutting", limits, prices=prices, length=length)


def longest_increasing_subsequence(nums: Wholes, **limits: Unpack[Limits]) -> Answer:
    """The length of the longest strictly increasing subsequence."""
    return _solve("longest-increasing-subsequence", limits, nums=nums)


def coin_change(coins: Wholes, amount: Whole, **limits: Unpack[Limits]) -> Answer:
    """The fewest coins that add up to the amount."""
    return _solve("coin-change", limits, coins=coins, amount=amount)


def dungeon_game(dungeon: Grid, **limits: Unpack[Limits]) -> Answer:
    """The least health with which to cross a grid of gains and losses, down or right."""
    return _solve("dungeon-game", limits, dungeon=dungeon)


def two_keys_keyboard(n: Whole, **limits: Unpack[Limits]) -> Answer:
    """The fewest presses of copy-all and paste that turn one character into n."""
    return _solve("two-keys-keyboard", limits, n=n)


def triangle(triangle: Grid, **limits: Unpack[Limits]) -> Answer:
    """The least sum along a path from the top of a triangle to its base."""
    return _solve("triangle", limits, triangle=triangle)


def minimum_falling_path_sum(matrix: Grid, **limits: Unpack[Limits]) -> Answer:
    """The least sum down a matrix, moving at most one column in each row."""
    return _solve("minimum-falling-path-sum", limits, matrix=matrix)


def minimum_cost_for_tickets(days: Wholes, costs: Wholes, **limits: Unpack[Limits]) -> Answer:
    """The least cost of passes for 1, 7 or 30 days that cover the days of travel."""
    return _solve("minimum-cost-for-tickets", limits, days=days, costs=costs)


def minimum_refueling_stops(
    target: Whole, start_fuel: Whole, stations: Grid, **limits: Unpack[Limits]
) -> Answer:
    """The fewest stops on the way to a target, at stations given as (position, fuel)."""
    problem = "minimum-refueling-stops"
    return _solve(problem, limits, target=target, start_fuel=start_fuel, stations=stations)


def grid_traveler(
    m: Whole, n: Whole, *, modulus: Whole | None = None, **limits: Unpack[Limits]
) -> Answer:
    """The number of down-or-right paths across an m by n grid."""
    return _solve("grid-traveler", limits, m=m, n=n, modulus=modulus)


def unique_paths_ii(
    obstacle_grid: Grid, *, modulus: Whole | None = None, **limits: Unpack[Limits]
) -> Answer:
    """The number of down-or-right paths across a grid that avoid its cells of 1."""
    return _solve("unique-paths-ii", limits, obstacle_grid=obstacle_grid, modulus=modulus)


def knight_dialer(
    n: Whole,
    *,
    modulus: Whole | None = MODULUS,
    keypad: str | Iterable[Any] = "123/456/789/*0#",
    **limits: Unpack[Limits],
) -> Answer:
    """The number of n-digit numbers that a knight can dial."""
    return _solve("knight-dialer", limits, n=n, modulus=modulus, keypad=keypad)


def count_vowels_permutation(
    n: Whole, *, modulus: Whole | None = MODULUS, **limits: Unpack[Limits]
) -> Answer:
    """The number of strings of n vowels in which each may follow the one before."""
    return _solve("count-vowels-permutation", limits, n=n, modulus=modulus)


def ways_to_stay(
    steps: Whole, arr_len: Whole, *, modulus: Whole | None = MODULUS, **limits: Unpack[Limits]
) -> Answer:
    """The number of walks, by left, right or stay, from the first cell of an array back to it."""
    return _solve("ways-to-stay", limits, steps=steps, arr_len=arr_len, modulus=modulus)


def knight_probability(
    n: Whole, k: Whole, row: Whole, column: Whole, **limits: Unpack[Limits]
) -> Answer:
    """The chance that a knight is still on an n by n board after k random moves."""
    return _solve("knight-probability", limits, n=n, k=k, row=row, column=column)


def soup_servings(n: Whole, **limits: Unpack[Limits]) -> Answer:
    """The chance that the first of two soups runs out first, plus half that of a tie."""
    return _solve("soup-servings", limits, n=n)


def partition_equal_subset_sum(nums: Wholes, **limits: Unpack[Limits]) -> Answer:
    """Whether the numbers can be split into two parts of equal sum."""
    return _solve("partition-equal-subset-sum", limits, nums=nums)


def subset_sum(
    nums: Iterable[Amount],
    target: Amount,
    *,
    names: Iterable[str] | None = None,
    solutions: Whole = 1,
    **limits: Unpack[Limits],
) -> Answer:
    """Whether some of the amounts add up to exactly the target. They may be fractional or negative.

    The solution has up to `solutions` matches, and says whether there is only one. If there is
    none, it has the nearest totals below and above.
    """
    return _solve("subset-sum", limits, nums=nums, target=target, names=names, solutions=solutions)


def subset_sum_from_sheet(
    path: Path, target: Amount | str, *, solutions: Whole = 1, **options: Unpack[SheetOptions]
) -> Answer:
    """`subset_sum`, for one column of a sheet, which is read as in `knapsack_from_sheet`."""
    return _solve("subset-sum", options, path, target=target, solutions=solutions)


def _solve(problem: str, options: Limits, path: Path | None = None, /, **arguments: Any) -> Answer:
    known = Limits if path is None else SheetOptions
    if unknown := options.keys() - known.__annotations__.keys():
        name = problem.replace("-", "_") + ("" if path is None else "_from_sheet")
        raise TypeError(f"{name}() got an unexpected keyword argument {min(unknown)!r}")
    pairs = (f'"{name}": {_write(name, value)}' for name, value in arguments.items())
    written = "{" + ", ".join(pairs) + "}"
    file = None if path is None else _sheet_file(path, dict(options))
    printed, text, notes = _native.solve(
        problem, written, options.get("time_limit"), options.get("memory_limit"), file
    )
    fraction = Decimal if problem in ("knapsack", "subset-sum") else float
    answer = json.loads(printed, parse_float=fraction, parse_int=_read_integer)
    return Answer(answer["value"], answer["solution"], answer["algorithm"], text, notes)


def _sheet_file(path: Path, options: dict[str, Any]) -> tuple[str, bytes, str, str | None]:
    output = options.pop("output", None)
    written: dict[str, Any] = {}
    for name, value in options.items():
        if value is None or name in Limits.__annotations__:
            continue
        parts = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
        texts = [str(part) for part in parts]
        written[name] = texts if name == "weight_column" else ",".join(texts)
    with open(path, "rb") as file:
        contents = file.read(_MOST_BYTES_READ)
    return os.fspath(path), contents, json.dumps(written), output and os.fspath(output)


def _write(name: str, value: Any) -> str:
    try:
        text = json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise type(error)(f"`{name}`: {error}") from None
    # `json` can write a `Decimal` only as a string, so its quotes are taken off afterwards.
    return re.sub(r'"\\u0000([-+.\dE]+)"', r"\1", text)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return f"\0{value}" if value.is_finite() else float(value)
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return {str(label): value[label] for label in getattr(value, "columns", value)}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    if isinstance(value, SupportsIndex):
        return value.__index__()
    raise TypeError(f"expected numbers, but found a `{type(value).__name__}`")


def _read_integer(digits: str) -> int:
    """In halves, since `int` is quadratic and refuses more than a few thousand digits."""
    if len(digits) <= 600:
        return int(digits)
    half = len(digits) // 2
    high, low = _read_integer(digits[:-half]), _read_integer(digits[-half:])
    return int(high * 10**half + (-low if digits[0] == "-" else low))
