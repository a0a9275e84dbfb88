"""Grid traveler, bottom-up in one row."""

MOD = 10**9 + 7


def solve(rows: int, cols: int) -> int:
    if rows == 0 or cols == 0:
        return 0
    paths = [1] * cols
    for _ in range(1, rows):
        for col in range(1, cols):
            paths[col] = (paths[col] + paths[col - 1]) % MOD
    return paths[-1]
