"""Rod cutting, bottom-up."""


def solve(prices: list[int]) -> int:
    n = len(prices)
    revenue = [0] * (n + 1)
    for length in range(1, n + 1):
        for cut in range(1, length + 1):
            revenue[length] = max(revenue[length], prices[cut - 1] + revenue[length - cut])
    return revenue[n]
