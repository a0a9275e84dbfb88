"""The loop runs backwards, and counts down the room that is left."""

from functools import cache

MOD = 998_244_353


def solve(blocks: list[int], height: int) -> int:
    @cache
    def ways(end: int) -> int:
        if end == 0:
            return 1
        count, room = 0, height
        for first in reversed(range(end)):
            if blocks[first] > room:
                break
            room -= blocks[first]
            count += ways(first)
        return count % MOD

    return ways(len(blocks))
