"""The state is the column that was last chosen, and the distance is `max` less `min`."""

from functools import cache


def solve(points: list[list[int]]) -> int:
    cols = len(points[0])

    @cache
    def rest(row: int, last: int) -> int:
        if row == len(points):
            return 0
        return max(
            points[row][col] - (max(col, last) - min(col, last)) + rest(row + 1, col)
            for col in range(cols)
        )

    return max(points[0][col] + rest(1, col) for col in range(cols))
