"""Functions of floats, lists that are only read, and keys that are pairs, all in tables.

A sum of differences from the plain product shows every bit of every square.

>>> square_gaps(89, 89)  # glibc
6.223352055911846e-07
>>> warped(70, 60)
252.4530433970333
>>> option(0, 0)
10.0
>>> forward(9, 3)
-8.950733202699933
>>> leash(40, 45)
6.576132327377527
>>> guarded(40, 45)
45.60119806408765
>>> unguarded(40, 45)
Traceback (most recent call last):
ValueError: math domain error
>>> aligned(49, 42)
65
>>> shortfall(40, 45)
10.26476064998651
>>> strided(200)
16
>>> traded(0, 40)
124.06579481042183
>>> [signed_zero(n, flip) for flip in (0, 2) for n in (6, 7, 8)]
[0, 0.0, 0.0, 0.0, 0.0, 0.0]
>>> stocked(0, 0)
13.668785000000003
>>> layered(30)
559
>>> reservoir(0, 20)
27.761716710538
>>> billed(40, 45)
-4217
>>> running(200)
343
"""

# strategy: square_gaps = table
# strategy: warped = table
# strategy: option = table
# strategy: forward = table
# strategy: leash = table
# strategy: guarded = table
# strategy: aligned = table
# strategy: shortfall = table
# strategy: strided = table
# strategy: traded = table
# strategy: stocked = table
# strategy: reservoir = table
# strategy: billed = table
# strategy: running = memo

import math
from functools import cache

xs = [k * 2654435761 % 1000003 / 99991 for k in range(90)]
ys = [k * 40503 % 65521 / 7001 for k in range(90)]


@cache
def square_gaps(i, j):
    if i == 0:
        return 0.0
    x = xs[i] - ys[j]
    return square_gaps(i - 1, j) + square_gaps(i - 1, max(j - 1, 0)) + abs(x**2 - x * x)


@cache
def warped(i, j):
    if i == 0 and j == 0:
        return 0.0
    if i == 0 or j == 0 or abs(i - j) > 20:
        return math.inf
    return (xs[i - 1] - ys[j - 1]) ** 2 + min(warped(i - 1, j), warped(i, j - 1), warped(i - 1, j - 1))


@cache
def option(n, j):
    exercise = max(100 - 90.0 * 1.01**j * math.exp(0.003 * (2 * j - n)), 0.0)
    if n == 45:
        return exercise
    return max(exercise, 0.5 * option(n + 1, j + 1) + 0.499 * option(n + 1, j))


def log_sum_exp(terms):
    top = max(terms)
    return top + math.log(sum(math.exp(term - top) for term in terms))


@cache
def forward(t, s):
    if t == 0:
        return math.log1p(xs[s])
    return log_sum_exp([forward(t - 1, r) + math.log(1 + ys[r + s]) for r in range(18)]) - xs[t]


points = [(x, y, x * y) for x, y in zip(xs, ys)]


@cache
def leash(i, j):
    if i == 0 or j == 0:
        return math.dist(points[i], points[j])
    step = math.hypot(xs[i], ys[j]) + math.sqrt(i * j) * math.atan2(xs[j], ys[i])
    return math.fabs(step - leash(i - 1, j) / 2 - leash(i - 1, j - 1) / 3)


@cache
def guarded(i, j):
    if i == 0 or j == 0:
        return 1.0
    gap = xs[i] - ys[j]
    gain = math.log(gap) if gap > 0 else math.tanh(gap)
    return gain + max(guarded(i - 1, j), guarded(i - 1, j - 1))


@cache
def unguarded(i, j):
    if i == 0 or j == 0:
        return 1.0
    return math.sqrt(xs[i] - ys[j] + 3) + max(unguarded(i - 1, j), unguarded(i - 1, j - 1))


first, second = "GATTACA" * 7, "TAGACCA" * 6
scores = {(a, b): (ord(a) * 7 + ord(b)) % 9 - 4 for a in "ACGT" for b in "ACGT"}


@cache
def aligned(i, j):
    if i == 0 or j == 0:
        return -2 * (i + j)
    match = aligned(i - 1, j - 1) + scores[first[i - 1], second[j - 1]]
    return max(match, aligned(i - 1, j) - 2, aligned(i, j - 1) - 2)


@cache
def shortfall(i, j):
    if i == 0 or j == 0:
        return 0.5
    return max(xs[i] - ys[j], 0) ** 2 + min(shortfall(i - 1, j), shortfall(i - 1, j - 1))


@cache
def strided(n):
    if n < 12:
        return n
    shift = n % 5
    terms = []
    for k in range(11, shift, -2):
        terms.append(strided(n - k) + shift)
    shift = 100
    return (terms[0] * len(terms) + terms[-1] + shift) % 1009


@cache
def running(n):
    if n < 12:
        return n
    total, totals = 0, []
    for k in range(1, 11):
        total += running(n - k)
        totals.append(total)
    return (totals[3] + totals[n % 10]) % 1009


@cache
def traded(t, left):
    if t == 30:
        return 0
    return max(-a * min(xs[t] - 5, 0) - -traded(t + 1, left - a) - a**2 / 9 for a in range(min(left, 9) + 1))


@cache
def signed_zero(n, flip):
    if n == 0:
        return 0 if flip < 2 else 0.0
    return -signed_zero(n - 1, flip) * (n % 3 - 3) * (1.0 if n == 7 else 1)


def expected_cost(t, stock, order):
    left = [max(stock + order - demand, 0) for demand in range(10)]
    return 2.5 * (order > 0) + sum((3 * (kept == 0) + kept / 4 + stocked(t + 1, kept)) / 10 for kept in left)


@cache
def stocked(t, stock):
    return 0.0 if t == 5 else min(expected_cost(t, stock, order) for order in range(21 - stock))


def descend(n, steps):
    return layered(n) if steps == 0 else 1 + descend(n, steps - 1) + descend(n, steps // 2)


@cache
def layered(n):
    return 1 if n == 0 else descend(n - 1, n % 5) % 1009


@cache
def reservoir(t, level):
    if t == 12:
        return level / 4
    return max(
        math.sqrt(release) + reservoir(t + 1, max(0, min(30, round(level * 0.75 - release + xs[t]))))
        for release in range(min(level, 10) + 1)
    )


@cache
def billed(i, j):
    if i == 0 or j == 0:
        return round(i / 2) - round(-j / 2)
    gap = 3 * (xs[i] - ys[j])
    fee = int(gap) + 3 * math.floor(gap) + 7 * math.ceil(j / -4) + math.floor(xs[i])
    return fee + min(billed(i - 1, j), billed(i - 1, j - 1))
