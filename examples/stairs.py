"""The ways to climb a staircase in strides of given lengths, written with loops.

>>> climb(4, [1, 2])
5
"""


def climb(height: int, strides: list[int]) -> int:
    ways = [1] + [0] * height
    for step in range(1, height + 1):
        for stride in strides:
            if stride <= step:
                ways[step] += ways[step - stride]
    return ways[height]
