"""Cheapest way across stones, bottom-up."""


def solve(heights: list[int], reach: int) -> int:
    cost = [0]
    for i in range(1, len(heights)):
        stones = range(max(0, i - reach), i)
        cost.append(min(cost[j] + abs(heights[i] - heights[j]) + 3 for j in stones))
    return cost[-1]
