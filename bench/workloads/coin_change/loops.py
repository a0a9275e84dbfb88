"""Coin change, bottom-up, with infinity for the amounts that have no change yet."""


def solve(coins: list[int], amount: int) -> float:
    fewest = [float("inf")] * (amount + 1)
    fewest[0] = 0
    for coin in coins:
        for left in range(coin, amount + 1):
            fewest[left] = min(fewest[left], fewest[left - coin] + 1)
    return -1 if fewest[amount] == float("inf") else fewest[amount]
