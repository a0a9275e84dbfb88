"""Matrix chain, bottom-up by the length of the chain."""


def solve(dims: list[int]) -> float:
    n = len(dims)
    cost: list[list[float]] = [[0] * n for _ in range(n)]
    for length in range(2, n):
        for i in range(n - length):
            j = i + length
            cost[i][j] = float("inf")
            for k in range(i + 1, j):
                cost[i][j] = min(cost[i][j], cost[i][k] + cost[k][j] + dims[i] * dims[k] * dims[j])
    return cost[0][n - 1]
