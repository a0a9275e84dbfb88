"""The distance is a conditional expression, and the rows count down."""

from functools import cache


def solve(points: list[list[int]]) -> int:
    cols = len(points[0])

    @cache
    def score(row: int, col: int) -> int:
        if row == 0:
            return points[0][col]
        best = 0
        for came in range(cols):
            moved = col - came if came < col else came - col
            best = max(best, points[row][col] + score(row - 1, came) - moved)
        return best

    return max(score(len(points) - 1, col) for col in range(cols))
