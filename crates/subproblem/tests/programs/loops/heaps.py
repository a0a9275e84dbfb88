"""Heaps in loops, whose items must lie exactly where CPython puts them.

>>> distances([[(1, 7), (2, 2)], [(3, 1)], [(1, 3), (3, 9)], []])
[0, 5, 2, 6]
>>> churn(40)
([1, 2, 3, 4, 3.0, 5, 4, 4.0, 4, 4, 4], [1.0, True, 1.0, 0, 2, 0, 1, 0.0, 2, 2.0, 2, 3, 1.0, 0, 2, 3, 3, 0.0, 1, 0])
>>> drain([3, 1])
[3, 1]
>>> misuse()
[1]
"""

import heapq
from collections import deque


def distances(roads):
    best, heap = [0] + [99] * (len(roads) - 1), [(0, 0)]
    while heap:
        far, town = heapq.heappop(heap)
        for other, length in roads[town]:
            if far + length < best[other]:
                best[other] = far + length
                heapq.heappush(heap, (best[other], other))
    return best


def churn(rounds):
    heap, taken = [5, 1.0, 4, True], []
    for turn in range(rounds):
        item = turn * 7 % 5
        if turn % 9 == 0:
            heap.reverse()
            heapq.heapify(heap)
        elif turn % 4 == 0:
            taken.append(heapq.heappop(heap))
        elif turn % 4 == 1:
            taken.append(heapq.heappushpop(heap, item))
        elif turn % 7 == 2:
            taken.append(heapq.heapreplace(heap, item + 0.0))
        else:
            heapq.heappush(heap, item if turn % 3 else item + 0.0)
    return heap, taken


def drain(heap):
    taken = []
    try:
        for _ in range(5):
            taken.append(heapq.heappop(heap))
    except IndexError:
        return taken


def misuse():
    queue = deque([1])
    try:
        for item in range(5):
            heapq.heappush(queue, item)
    except TypeError:
        return list(queue)
