"""Rows that are filled in place or in stages, and guards that only a row's start needs.

>>> ways(0, 300), [ways(4, amount) for amount in range(0, 300, 37)]
(104034, [1, 2, 9, 21, 43, 91, 177, 291, 481])
>>> bounded(0, 250), fewest(700), sum(fewest(amount) for amount in range(700))
(279766, 5, 2818)
>>> large_coins(900), pieces(150), matchings(0)
(115, 171, 108693)
"""

# strategy: ways = table
# strategy: bounded = table
# strategy: fewest = table
# strategy: large_coins = table
# strategy: pieces = table
# strategy: matchings = table

import sys
from functools import cache

sys.setrecursionlimit(10**4)

COINS = [70, 1, 35, 140, 9, 200, 64, 33, 129, 18]
LARGE_COINS = [130, 190, 141, 177, 150, 133, 168, 159, 185, 200]


@cache
def ways(i, amount):
    if i == len(COINS):
        return int(amount % 5 == 0)
    if COINS[i] > amount:
        return ways(i + 1, amount)
    return (ways(i + 1, amount) + ways(i, amount - COINS[i])) % 1_000_003


@cache
def bounded(i, room):
    if i == len(COINS):
        return room
    counts = range(min(3, room // COINS[i]) + 1)
    return sum(bounded(i + 1, room - count * COINS[i]) for count in counts) % 1_000_003


@cache
def fewest(amount):
    return 1 + min(fewest(amount - coin) for coin in COINS if coin <= amount) if amount else 0


@cache
def large_coins(amount):
    return (1 + sum(large_coins(amount - coin) for coin in LARGE_COINS if coin <= amount)) % 1009


@cache
def pieces(length):
    return (length + sum(pieces(rest) * (length - rest) for rest in range(length))) % 1009


@cache
def matchings(taken):
    if taken == 1023:
        return 1
    total = 0
    for task in range(10):
        if not taken >> task & 1:
            total += (task + taken % 3) * matchings(taken | 1 << task)
    return total % 1_000_003
