"""A `%` after a loop keeps its products within 64 bits, unless the whole sum is also looked at.

>>> catalan(60), linked(60), multiplied(60), helped(60)
(202180493, 0, 116442366, 601132114)
>>> compared(12), divided(12), two_moduli(12), halved(12)
(157640901, 0, 810515040, 0.5)
"""

# strategy: linked = table
# strategy: helped = memo
from functools import cache

MOD = 10**9 + 7
POWERS = [pow(3, 40 * k, MOD) for k in range(61)]


@cache
def catalan(n):
    return 1 if n == 0 else sum(catalan(i) * catalan(n - 1 - i) for i in range(n)) % MOD


@cache
def linked(i):
    total = POWERS[i]
    for j in range(i):
        term = linked(j) * POWERS[i - j] * POWERS[j]
        if POWERS[j] <= POWERS[i]:
            total -= term
    return total % MOD


def link(i, j):
    return POWERS[i - j] * POWERS[i] * POWERS[j] % MOD


@cache
def helped(i):
    total = POWERS[i]
    for j in range(i):
        if str(j)[-1] != "7":
            total -= helped(j) * link(i, j)
    return total % MOD


@cache
def multiplied(n):
    product = 1
    for divisor in range(1, n):
        if n % divisor == 0:
            product *= multiplied(divisor) + POWERS[n]
    return product % MOD


@cache
def compared(n):
    total = 1
    for j in range(n):
        total += compared(j) % 1000 * POWERS[j]
    return total % MOD + (total > MOD)


@cache
def divided(n):
    total = 1
    for j in range(n):
        total += divided(j) % 1000 * POWERS[j]
    return total // 2 % MOD


@cache
def two_moduli(n):
    total = 1
    for j in range(n):
        total += two_moduli(j) % 1000 * POWERS[j]
    return total % MOD + total % 998244353


@cache
def halved(n):
    total = 1
    for j in range(n):
        total += int(halved(j)) % 1000 * POWERS[j]
    return total * 0.5 % MOD
