"""Ordinary spellings whose bounds or keys are not in plain sight.

>>> routes(0, 0)
159257
>>> stairs(0, 0)
670681
>>> tilings(0, 0)
167089
>>> fences(0, None, 0)
325270
>>> partitions(60, 7), partitions(60, 7, 11), partitions(50, 9)
(754, 6, 89)
>>> matches(0, 0), matches(3, 2)
(True, True)
>>> schemes(0, 0, 0)
19060
"""

# strategy: matches = table
# strategy: schemes = table
# strategy: routes = table
# strategy: stairs = table
# strategy: tilings = table
# strategy: fences = table
# strategy: partitions = table

from functools import cache

ROCKS = {(3, 4), (17, 2), (9, 30), (30, 9), (900, 900)}
BROKEN = {4, 19, 77, 500_000}
COLOURS = ["red", "green", "blue", "green"]
LONGEST_RUN = {"blue": 1, "green": 3, "red": 2, "black": 9}
TEXT, PATTERN = "aab" * 20, "a*b*" * 15 + ".a*b" * 5


def is_open(row, column):
    return 0 <= row < 40 and 0 <= column < 45 and (row, column) not in ROCKS


@cache
def routes(row, column):
    if not is_open(row, column):
        return 0
    if (row, column) == (39, 44):
        return 1
    return (routes(row + 1, column) + routes(row, column + 1)) % 1_000_003


@cache
def stairs(step, leaps):
    if step > 150 or step in BROKEN:
        return 0
    if step == 150:
        return 1
    ways = stairs(step + 1, leaps) + stairs(step + 2, leaps)
    return (ways + (stairs(step + 5, leaps + 1) if leaps < 9 else 0)) % 1_000_003


@cache
def tilings(cell, covered):
    row, column = divmod(cell, 6)
    if row == 8:
        return int(covered == 0)
    bit = 1 << column
    if covered & bit:
        return tilings(cell + 1, covered & ~bit)
    ways = tilings(cell + 1, covered | bit)
    if column < 5 and not covered & (bit << 1):
        ways += tilings(cell + 1, covered | (bit << 1))
    return ways


@cache
def fences(post, colour, run):
    if post == 30:
        return 1
    total = 0
    for other in COLOURS:
        if other != colour:
            total += fences(post + 1, other, 1)
        elif run < LONGEST_RUN[colour]:
            total += fences(post + 1, colour, run + 1)
    return total % 1_000_003


@cache
def partitions(total, parts, modulus=1009):
    if total <= 0 or parts <= 0:
        return int(total == parts == 0)
    return (partitions(total - 1, parts - 1) + partitions(total - parts, parts)) % modulus


@cache
def matches(i, j):
    if j == len(PATTERN):
        return i == len(TEXT)
    first = i < len(TEXT) and PATTERN[j] in (TEXT[i], ".")
    if j + 1 < len(PATTERN) and PATTERN[j + 1] == "*":
        return matches(i, j + 2) or (first and matches(i + 1, j))
    return first and matches(i + 1, j + 1)


@cache
def schemes(i, people, profit):
    if people > 30:
        return 0
    if i == 20:
        return int(profit >= 40)
    return schemes(i + 1, people, profit) + schemes(i + 1, people + 1 + i % 4, min(40, profit + i % 7))
