"""Travelling salesman, bottom-up over the sets of cities other than the start."""

INF = 10**9


def solve(dist: list[list[int]]) -> int:
    n = len(dist) - 1
    if n == 0:
        return dist[0][0]
    path = [[INF] * n for _ in range(1 << n)]
    for city in range(n):
        path[1 << city][city] = dist[0][city + 1]
    for visited in range(1 << n):
        for city in range(n):
            if visited >> city & 1 and visited != 1 << city:
                before = path[visited ^ (1 << city)]
                path[visited][city] = min(before[k] + dist[k + 1][city + 1] for k in range(n))
    return min(path[-1][city] + dist[city + 1][0] for city in range(n))
