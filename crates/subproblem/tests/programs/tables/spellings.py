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
>>> squares(143), squares(144), wins(150), counted_squares(168), counted_squares(-5)
(4, 1, False, 305, 2)
>>> slopes(40, 70)
2655
>>> smashed(0, 0), capped(40, 40), divided(200), flat(0), flagged(0, 9, False), inner(30, 40)
(1, 37338, 9, 204, 64, 316)
"""

# strategy: squares = table
# strategy: wins = table
# strategy: slopes = table
# strategy: counted_squares = table
# strategy: smashed = table
# strategy: capped = table
# strategy: divided = table
# strategy: flat = table
# strategy: flagged = table
# strategy: inner = table
# strategy: matches = table
# strategy: schemes = table
# strategy: routes = table
# strategy: stairs = table
# strategy: tilings = table
# strategy: fences = table
# strategy: partitions = table

from functools import cache
from math import isqrt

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


@cache
def squares(n):
    return 1 + min(squares(n - k * k) for k in range(1, int(n**0.5) + 1)) if n else 0


@cache
def wins(n):
    return any(not wins(n - k * k) for k in range(isqrt(n), 0, -1))


@cache
def counted_squares(n):
    k, ways = 1, 1
    while k * k <= n:
        ways = (ways + k * counted_squares(n - k * k)) % 1009
        k += 1
    return ways + k


@cache
def smashed(i, gap):
    if i == len(TEXT):
        return gap
    stone = 3 + i * 7 % 11
    return min(smashed(i + 1, gap + stone), smashed(i + 1, abs(gap - stone)))


@cache
def capped(rest, largest):
    if rest == 0 or largest == 0:
        return int(rest == 0)
    return capped(rest, largest - 1) + capped(rest - largest, min(largest, rest - largest))


@cache
def divided(n):
    if n == 1:
        return 0
    best = divided(n - 1)
    return 1 + (min(best, divided(n // 3)) if n % 3 == 0 else best)


@cache
def flat(cell):
    row, column = divmod(cell, 20)
    down = flat(cell + 20) if row + 1 < 20 else 0
    return max(down, flat(cell + 1) if column + 1 < 20 else 0) + cell % 7


@cache
def flagged(day, left, holding):
    is_over = day == 50 or left == 0
    if is_over:
        return 0
    return max(flagged(day + 1, left, holding), day % 5 + flagged(day + 1, left - holding, not holding))


@cache
def inner(i, j):
    if not all((i, j)):
        return 1
    return (inner(i - 1, j) + inner(i, j - 1)) % 1009


@cache
def slopes(i, j):
    if i == 0 or j == 0:
        return 0
    rise = isqrt(j - 9) if j >= 9 else 0
    return max(slopes(i - 1, j), slopes(i - 1, j - 1)) + int((i * i + j * j) ** 0.5) - rise
