"""Ways of spelling a choice. Each `root_…` calls a recurrence on data that has many ties."""

from functools import cache
from math import inf

A = [(i * i * 7 + i) % 11 for i in range(40)]
B = [(i * i * 5 + 3 * i) % 7 + 1 for i in range(40)]
WORDS = ["a", "ab", "ba", "bab", "aab"]
TEXT = "".join("ab"[x % 3 == 0] for x in A)
EDGES = [[(v, A[(u + v) % 40]) for v in (u + 1, u + 2 + u % 3, u + 7) if v < 30] for u in range(30)]


@cache
def named_options(i, room):
    if i == 12:
        return 0
    skip = named_options(i + 1, room)
    take = 0
    if B[i] <= room:
        take = A[i] + named_options(i + 1, room - B[i])
    return max(take, skip)


def root_named_options():
    return named_options(0, 25)


@cache
def source_text(i, j):
    if i == 0 or j == 0:
        return i + j
    if A[i] == B[j]:
        return source_text(i - 1, j - 1)
    return 1 + min(source_text(i - 1, j), source_text(i, j - 1), source_text(i - 1, j - 1))


def root_source_text():
    return source_text(20, 20)


@cache
def floored(i, j):
    if i == 0 or j == 0:
        return 0
    return max(0, floored(i - 1, j - 1) + A[i] - B[j] - 1, floored(i - 1, j) - 2, floored(i, j - 1) - 2)


def root_floored():
    return max(floored(i, 15) for i in range(15))


@cache
def clamped(i, j):
    gap = abs(A[i] - B[j]) / 2
    if i == 0 or j == 0:
        return gap
    return max(min(clamped(i - 1, j), clamped(i - 1, j - 1), clamped(i, j - 1)), gap)


def root_clamped():
    return clamped(18, 18)


def generator(coins, amount):
    if amount == 0:
        return 0
    return 1 + min((generator(coins, amount - c) for c in coins if c <= amount), default=inf)


def root_generator():
    return generator([4, 7, 10], 150)


@cache
def running_best(i):
    best = 1
    for j in range(i):
        if A[j] < A[i]:
            best = max(best, running_best(j) + 1)
    return best


def root_running_best():
    return max(running_best(i) for i in range(40))


@cache
def spelled_out(u):
    if u == 29:
        return 0
    best = inf
    for v, length in EDGES[u]:
        if length + spelled_out(v) < best:
            best = length + spelled_out(v)
    return best


def root_spelled_out():
    return spelled_out(0)


@cache
def two_in_a_round(n):
    if n < 4:
        return n
    best = -inf
    for k in range(1, 4):
        keep = two_in_a_round(n - k) + A[(n * k) % 40]
        best = max(keep, best)
        halve = two_in_a_round((n - k) // 2) + 9 * B[(n + k) % 40] + n
        best = max(halve, best)
    return best


def root_two_in_a_round():
    return two_in_a_round(120)


@cache
def split(i, j):
    if j - i < 2:
        return 0
    return min(split(i, k) + split(k, j) + B[i] * B[k] * B[j] for k in range(i + 1, j))


def root_split():
    return split(0, 16)


def expected(t, level):
    return sum(p * policy(t + 1, max(level - demand, 0)) for demand, p in enumerate([0.25, 0.5, 0.25]))


@cache
def policy(t, stock):
    if t == 8:
        return 9.0 * (stock == 0)
    return min(
        A[t] * order + 3 * (stock + order < 2) + expected(t, stock + order) for order in range(7 - stock)
    )


def root_policy():
    return policy(0, 0)


@cache
def listed(i):
    if i >= 36:
        return 0
    options = [listed(i + step) + A[i + step] * step for step in (1, 2, 4)]
    return max(options) + min(options) // 100


def root_listed():
    return listed(0)


@cache
def witness(i):
    if i == len(TEXT):
        return True
    for word in WORDS:
        if TEXT[i : i + len(word)] == word and witness(i + len(word)):
            return True
    return False


def root_witness():
    return [witness(i) for i in range(len(TEXT))]


@cache
def either(i, total):
    if i == 10 or total <= 0:
        return total == 0
    return either(i + 1, total) or either(i + 1, total - B[i])


def root_either():
    return [either(0, total) for total in range(30)]


@cache
def counted(n):
    return 1 if n < 2 else (counted(n - 1) * 999_999_937 + counted(n - 2)) % 1_000_000_007


def root_counted():
    return counted(60)


@cache
def holding(day):
    return -inf if day == 0 else max(holding(day - 1), free(day - 1) - A[day])


@cache
def free(day):
    return 0 if day == 0 else max(free(day - 1), holding(day - 1) + A[day] - 1)


def root_two_functions():
    return max(free(39), holding(39))


@cache
def paired(i):
    if i >= 38:
        return 0, 0
    return min((paired(i + k)[0] + A[i + k], paired(i + k)[1] + 1) for k in (1, 2))


def root_paired():
    return paired(0)


@cache
def by_text(rest):
    if len(rest) < 3:
        return len(rest)
    return min(by_text(rest[cut:]) + (rest[:cut] not in WORDS) + 1 for cut in (1, 2, 3))


def root_by_text():
    return by_text(TEXT)


def with_memo(n, memo):
    if n <= 1:
        return 0
    if n not in memo:
        k, best = 1, inf
        while k < 4 and k <= n:
            best = min(best, with_memo(n - k, memo) + A[n * k % 40])
            k += 1
        memo[n] = best
    return memo[n]


def root_with_memo():
    return with_memo(90, {})


@cache
def likeliest(t, s):
    if t == 0:
        return float(A[s])
    return max(likeliest(t - 1, r) + A[(r * s + t) % 40] / 4 for r in range(8)) - B[(s + t) % 40]


# Options that depend on no call, of which one wins so seldom that no sample of the states has it.
OFTEN = [50 * (i % 3 == 0) + i % 7 / 8 for i in range(200)]
SELDOM = [90 * (i in (101, 167)) for i in range(200)]


@cache
def seldom_in_a_row(i):
    return max(OFTEN[i], SELDOM[i], seldom_in_a_row(i - 1) / 2 + 1) if i else 1


def root_seldom_in_a_row():
    return seldom_in_a_row(199)


@cache
def seldom_as_a_start(i):
    if i < 2:
        return 1
    best = SELDOM[i] if SELDOM[i] else OFTEN[i]
    for k in range(1, 3):
        best = max(best, seldom_as_a_start(i - k) / 3 + k)
    return best


def root_seldom_as_a_start():
    return seldom_as_a_start(199)


@cache
def seldom_assigned(i):
    if i == 0:
        return 1
    sell = OFTEN[i]
    if SELDOM[i]:
        sell = max(SELDOM[i], 5)
    prize = SELDOM[i - 1]
    offer = prize if prize else sell
    return max(offer, seldom_assigned(i - 1) / 2 + 1)


def root_seldom_assigned():
    return seldom_assigned(199)
