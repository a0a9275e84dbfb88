"""Inner loops that run in vectors, with dependences, infinities and overflow among their rounds.

>>> [unbounded(coin, 300) for coin in (1, 3, 8, 31, 32, 33)]
[300, 100, inf, inf, inf, inf]
>>> table([(7, 9), (40, 31), (3, 2), (55, 60)], 99)
93
>>> subset_sums([5, 34, 67, 2], 120)
[0, 2, 5, 7, 34, 36, 39, 41, 67, 69, 72, 74, 101, 103, 106, 108]
>>> floyd(40)
3046
>>> partitions(200)
999001584
>>> rising([(k * 37) % 101 for k in range(90)])
14
>>> near_the_edge(2**31 - 70), near_the_edge(2**63 - 70)
(2147483775, 9223372036854775935)
>>> mirrored(70)
(69, 0, 54740)
>>> catalan(90)
826309900
>>> heads(80)
0.08892787877390723
"""

from math import inf


def unbounded(coin, amount):
    fewest = [0] + [inf] * amount
    for _ in range(2):
        for left in range(coin, amount + 1):
            fewest[left] = min(fewest[left], fewest[left - coin] + 1)
    return fewest[amount]


def table(items, capacity):
    best = [[0] * (capacity + 1) for _ in range(len(items) + 1)]
    for i, (weight, value) in enumerate(items, start=1):
        for room in range(capacity + 1):
            if weight <= room:
                best[i][room] = max(best[i - 1][room], best[i - 1][room - weight] + value)
            else:
                best[i][room] = best[i - 1][room]
    return best[-1][-1]


def subset_sums(numbers, most):
    can = [True] + [False] * most
    for number in numbers:
        can = [can[total] or total >= number and can[total - number] for total in range(most + 1)]
    return [total for total, is_reached in enumerate(can) if is_reached]


def floyd(n):
    far = [[i * j % 17 + 1 if (i + j) % 3 else inf for j in range(n)] for i in range(n)]
    for k in range(n):
        for i in range(n):
            for j in range(n):
                if far[i][k] + far[k][j] < far[i][j]:
                    far[i][j] = far[i][k] + far[k][j]
    return sum(sum(row) for row in far)


def partitions(n):
    ways = [1] + [0] * n
    for part in range(1, n + 1):
        for total in range(part, n + 1):
            ways[total] += ways[total - part]
            ways[total] %= 10**9 + 7
    return ways[n]


def rising(numbers):
    longest = [1] * len(numbers)
    for i in range(len(numbers)):
        for j in range(i):
            if numbers[j] < numbers[i] and longest[j] + 1 > longest[i]:
                longest[i] = longest[j] + 1
    return max(longest)


def near_the_edge(start):
    row = [start - 100] * 100
    for _ in range(3):
        for j in range(100):
            row[j] = row[j] + j
    return row[-1]


def mirrored(n):
    row, total = list(range(n)), 0
    for _ in range(1):
        for j in range(n // 2):
            row[j], row[n - 1 - j] = row[n - 1 - j], row[j]
        for j in range(n):
            total += row[j] * j
    return row[0], row[-1], total


def catalan(n):
    trees = [1]
    for size in range(n):
        total = 0
        for left in range(size + 1):
            total += trees[left] * trees[size - left]
        trees.append(total % (10**9 + 7))
    return trees[n]


def heads(n):
    chance = [1.0] + [0.0] * n
    for _ in range(n):
        for k in range(n, 0, -1):
            chance[k] = (chance[k] + chance[k - 1]) / 2
        chance[0] /= 2
    return chance[n // 2]
