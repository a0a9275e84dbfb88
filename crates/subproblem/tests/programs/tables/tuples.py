"""Tuples and `None` as results, words as states, and `while` loops that count or search.

>>> pack(0, 40)
(60, False)
>>> likeliest(30, 1)
(2.210739197207332e-07, 1)
>>> pages(0)
83053040
>>> trade(0, "flat"), trade(0, "short"), trade(3, "other"), trade(3, "")
(111, 101, 100, 100)
>>> fewest(61), fewest(5)
(7, None)
>>> bookings(0, 6), first_fit(0, 4)
(93, 61)
"""
# strategy: trade = table
# strategy: fewest = table
# strategy: bookings = table
# strategy: first_fit = table
# strategy: pack = table
# strategy: likeliest = table
# strategy: pages = table

from functools import cache

weights = [7, 3, 9, 4, 12, 5, 8, 6, 11, 2] * 3
values = [10, 4, 13, 6, 15, 8, 9, 7, 16, 1] * 3
moves = [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.4, 0.4, 0.2]]


@cache
def pack(i, room):
    if i == len(weights):
        return 0, None
    skip = pack(i + 1, room)[0]
    if weights[i] <= room:
        take = values[i] + pack(i + 1, room - weights[i])[0]
        if take > skip:
            return take, True
    return skip, False


@cache
def likeliest(time, state):
    if time == 0:
        return 1.0, -1
    return max((likeliest(time - 1, old)[0] * moves[old][state], old) for old in range(3))


@cache
def pages(start):
    if start == len(weights):
        return 1
    count, used, end = 0, 0, start
    while end < len(weights) and used + weights[end] <= 25:
        used += weights[end]
        end += 1
        count += pages(end)
    return count


@cache
def trade(day, position):
    if day == len(values):
        return 0 if position == "flat" else -99
    wait = trade(day + 1, position)
    if position in ("long", "short"):
        sign = 1 if position != "short" else -1
        return max(wait, sign * values[day] + trade(day + 1, "flat"))
    return max(wait, trade(day + 1, "long") - values[day], trade(day + 1, "short") + values[day])


@cache
def fewest(amount):
    if amount == 0:
        return 0
    best = None
    for coin in (4, 7, 9):
        rest = fewest(amount - coin) if coin <= amount else None
        if rest is not None and (best is None or rest + 1 < best):
            best = rest + 1
    return best


starts = list(range(0, 90, 3))


@cache
def bookings(i, slots):
    if i == len(starts) or slots == 0:
        return 0
    j = i + 1
    while j < len(starts) and starts[j] < starts[i] + weights[i]:
        j += 1
    return max(bookings(i + 1, slots), values[i] + bookings(j, slots - 1))


@cache
def first_fit(i, slots):
    if i >= len(weights) or slots == 0:
        return 0
    after = len(weights)
    for j in range(i + 1, len(weights)):
        if weights[j] > weights[i]:
            after = j
            break
    return max(first_fit(i + 1, slots), values[i] + first_fit(after, slots - 1))
