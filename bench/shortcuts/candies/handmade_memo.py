"""A dict for the memo, and the sweets that are used so far as the state."""

MOD = 10**9 + 7


def solve(limits: list[int], sweets: int) -> int:
    memo: dict[tuple[int, int], int] = {}

    def ways(child: int, used: int) -> int:
        if child == len(limits):
            return 1 if used == sweets else 0
        if (child, used) in memo:
            return memo[child, used]
        total = 0
        for after in range(used, sweets + 1):
            if after - used <= limits[child]:
                total += ways(child + 1, after)
                if total >= MOD:
                    total -= MOD
        memo[child, used] = total
        return total

    return ways(0, 0)
