"""Ways to stay in place, bottom-up in two rows that change places."""

MOD = 10**9 + 7


def solve(steps: int, length: int) -> int:
    width = min(length, steps // 2 + 1)
    ways, following = [0] * (width + 2), [0] * (width + 2)
    ways[1] = 1
    for _ in range(steps):
        for pos in range(1, width + 1):
            following[pos] = (ways[pos - 1] + ways[pos] + ways[pos + 1]) % MOD
        ways, following = following, ways
    return ways[1]
