"""Dicts, sets, deques, strings and records in loops.

>>> cheapest_signs([3, 1, 4, 1, 5, 2])
(2, 17)
>>> window_jumps([1, -1, -2, 4, -7, 3, 5, -9, 2], 2)
14
>>> by_slices([(2, 3), (3, 4), (4, 6)], 6)
[0, 0, 3, 4, 6, 7, 9]
>>> far_keys(5)
{(0, 0): 0, (1099511627776, -1): 1, (2199023255552, -2): 2, (3298534883328, -3): 3, (4398046511104, -4): 4}
>>> sentence("applepenapple", {"apple", "pen", "ap", "ple"})
(4, 'apple')
>>> records([{"name": "a", "size": 3}, {"name": "b", "size": 5}], 9)
[0, 3, 5, 8]
>>> routes([[1, 2], [3], [3], []])
([0, 1, 2, 3], [None, 0, 0, 1], {8, 1, 27, 64})
"""

from collections import defaultdict, deque


def cheapest_signs(numbers):
    fewest = defaultdict(lambda: 99, {0: 0})
    for number in numbers:
        following = defaultdict(lambda: 99)
        for total, count in fewest.items():
            following[total + number] = min(following[total + number], count + 1)
            following[total - number] = min(following[total - number], count)
        fewest = following
    return fewest[0], len(fewest)


def window_jumps(scores, reach):
    best, window = [0] * len(scores), deque()
    for i, score in enumerate(scores):
        if window and window[0] < i - reach:
            window.popleft()
        best[i] = score + (best[window[0]] if window else 0)
        while window and best[window[-1]] <= best[i]:
            window.pop()
        window.append(i)
    return best[-1]


def by_slices(items, capacity):
    best = [0] * (capacity + 1)
    for weight, value in items:
        best[weight:] = [max(without, rest + value) for without, rest in zip(best[weight:], best)]
    return best


def far_keys(n):
    table = {}
    for i in range(n):
        table = table.copy()
        table[i << 40, -i] = i
    return table


def sentence(text, words):
    ways, last = [1] + [0] * len(text), ""
    for end in range(1, len(text) + 1):
        for start in range(end - 1, -1, -1):
            if text[start:end] in words:
                ways[end] += ways[start]
                last = text[start:end]
    return ways[-1], last


def records(items, most):
    can = [True] + [False] * most
    for item in items:
        for total in range(most, item["size"] - 1, -1):
            can[total] |= can[total - item["size"]]
    return [total for total in range(most + 1) if can[total]]


def routes(graph):
    order, parents, cubes = [0], [None] * len(graph), set()
    for vertex in order:
        cubes.add((vertex + 1) ** 3)
        for neighbour in graph[vertex]:
            if parents[neighbour] is None:
                parents[neighbour] = vertex
                order.append(neighbour)
    return order, parents, cubes
