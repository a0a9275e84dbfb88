"""Guards that hide their borders, that move inside a loop, or that pick the members of a set.

>>> least_is_zero(40, 45), product_is_zero(40, 45)
(24, 275)
>>> paint(6, 70)
5
>>> groups(5, 150)
61
>>> assign(7), leave(7)
(6, [True, False, False, False, False])
"""

# strategy: lev = table
# strategy: paths = table
# strategy: coat = table
# strategy: pack = table
# strategy: match = table
# strategy: wins = table

from functools import cache


def least_is_zero(m, n):
    @cache
    def lev(i, j):
        if min(i, j) == 0:
            return max(i, j)
        return min(lev(i - 1, j) + 1, lev(i, j - 1) + 1, lev(i - 1, j - 1) + (i * i % 5 != j % 3))

    return lev(m, n)


def product_is_zero(m, n):
    @cache
    def paths(i, j):
        return 1 if i * j == 0 else (paths(i - 1, j) + paths(i, j - 1)) % 1009

    return paths(m, n)


def paint(houses, colours):
    @cache
    def coat(i, last):
        if i == houses:
            return last % 5
        return min(coat(i + 1, k) + (k ^ last ^ i) for k in range(colours) if k != last)

    return coat(0, colours - 1)


def groups(count, capacity):
    weights = [[1 + (7 * i + 13 * k * k) % 140 for k in range(12)] for i in range(count)]

    @cache
    def pack(i, room):
        if i == count:
            return 0
        best = pack(i + 1, room)
        for k in range(12):
            if weights[i][k] <= room:
                best = max(best, k + 3 + pack(i + 1, room - weights[i][k]))
        return best

    return pack(0, capacity)


def assign(n):
    size = n + 2

    @cache
    def match(used):
        i = used.bit_count()
        if i >= size - 1:
            return 0
        return min((i * j + 3) % 7 + match(used | 1 << j) for j in range(size) if not used >> j & 1)

    return match(0)


def leave(n):
    size = n + 3

    @cache
    def wins(left):
        for j in range(1, size):
            if left & (1 << j):
                if (left + j) % 3 and not wins(left ^ (1 << j)):
                    return True
        return False

    return [wins(2**size - k) for k in (1, 3, 5, 9, 17)]
