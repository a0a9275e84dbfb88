"""The order of the states depends on the data.

>>> climb([[9, 9, 4], [6, 6, 8], [2, 1, 1]])
4
"""

from functools import cache


def climb(grid):
    @cache
    def longest(r, c):
        around = [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        higher = [
            (y, x)
            for y, x in around
            if 0 <= y < len(grid) and 0 <= x < len(grid[0]) and grid[y][x] > grid[r][c]
        ]
        return 1 + max((longest(y, x) for y, x in higher), default=0)

    return max(longest(r, c) for r in range(len(grid)) for c in range(len(grid[0])))
