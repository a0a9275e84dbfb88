"""A key may leave out an argument that follows from it, and a caller may pass its memo again.

>>> wines([4, 9, 1, 7, 3, 8, 2] * 3), interleaves("abc" * 9, "acb" * 9, "aabccb" * 9)
(1170, True)
>>> assignments(7), removals(7), longest_chain(300), Stairs().total(40)
(3, 25401600, 128, 267914295)
"""

# all compiled


def wines(prices):
    dp = [[0] * len(prices) for _ in prices]

    def sell(left, right, day):
        if left == right:
            return day * prices[left]
        if dp[left][right]:
            return dp[left][right]
        dp[left][right] = max(
            day * prices[left] + sell(left + 1, right, day + 1),
            day * prices[right] + sell(left, right - 1, day + 1),
        )
        return dp[left][right]

    return sell(0, len(prices) - 1, 1)


def interleaves(a, b, c):
    seen = {}

    def fits(i, j, k):
        if k == len(c):
            return True
        if (i, j) not in seen:
            seen[i, j] = (a[i : i + 1] == c[k] and fits(i + 1, j, k + 1)) or (
                b[j : j + 1] == c[k] and fits(i, j + 1, k + 1)
            )
        return seen[i, j]

    return fits(0, 0, 0)


def assignments(n):
    best = [-1] * (1 << n)

    def assign(person, taken):
        if person == n:
            return 0
        if best[taken] == -1:
            free = [job for job in range(n) if not taken >> job & 1]
            best[taken] = min(person * job % 5 + assign(person + 1, taken | 1 << job) for job in free)
        return best[taken]

    return assign(0, 0)


def removals(n):
    known = {0: 1}

    def remove(left, turn):
        if left not in known:
            known[left] = sum(
                turn * remove(left ^ 1 << k, turn + 1) for k in range(n) if left >> k & 1
            )
        return known[left]

    return remove(2**n - 1, 1)


def chain(n, lengths):
    if n not in lengths:
        lengths[n] = 1 + chain(3 * n + 1 if n % 2 else n // 2, lengths)
    return lengths[n]


def longest_chain(limit):
    known = {1: 1}
    longest = 0
    for start in range(1, limit):
        longest = max(longest, chain(start, known))
    return longest


class Stairs:
    def climb(self, n, ways):
        if n not in ways:
            ways[n] = self.climb(n - 1, ways) + self.climb(n - 2, ways)
        return ways[n]

    def total(self, top):
        ways = {0: 1, 1: 1}
        return sum(self.climb(n, ways=ways) for n in range(top))
