"""Knight probability, bottom-up, with a new board for each move."""

JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def solve(n: int, moves: int, row: int, col: int) -> float:
    stays = [[1.0] * n for _ in range(n)]
    for _ in range(moves):
        longer = [[0.0] * n for _ in range(n)]
        for r in range(n):
            for dr, dc in JUMPS:
                if 0 <= r + dr < n:
                    for c in range(max(0, -dc), min(n, n - dc)):
                        longer[r][c] += stays[r + dr][c + dc] / 8
        stays = longer
    return stays[row][col]
