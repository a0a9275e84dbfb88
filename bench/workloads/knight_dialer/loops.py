"""Knight dialer, bottom-up, with a new row for each digit."""

MOD = 10**9 + 7
HOPS = [[4, 6], [6, 8], [7, 9], [4, 8], [0, 3, 9], [], [0, 1, 7], [2, 6], [1, 3], [2, 4]]


def solve(n: int) -> int:
    numbers = [1] * 10
    for _ in range(n - 1):
        numbers = [sum(numbers[after] for after in hops) % MOD for hops in HOPS]
    return sum(numbers) % MOD
