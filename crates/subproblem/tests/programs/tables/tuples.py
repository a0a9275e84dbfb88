"""Results that are tuples, and `while` loops that count.

>>> pack(0, 40)
(60, False)
>>> likeliest(30, 1)
(2.210739197207332e-07, 1)
>>> pages(0)
83053040
"""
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
