"""Sets of numbers iterate in CPython's order, in compiled code too.

>>> list({10, 5, 1}), list(set([10, 5, 1])), {8, 0}, [x for x in {0, 8}]
([1, 10, 5], [1, 10, 5], {8, 0}, [0, 8])
>>> {17, 9, 1, 25, 33}, {33, 25, 17, 9, 1}, [x for x in {1, 9, 17, 25, 33}]
({33, 1, 17, 9, 25}, {33, 1, 17, 9, 25}, [33, 1, 9, 17, 25])
>>> {(x, y) for x in range(2) for y in (-1, 2.5)}, {frozenset([1]), frozenset([2, 3]), 2**70}
({(0, 2.5), (1, 2.5), (0, -1), (1, -1)}, {1180591620717411303424, frozenset({1}), frozenset({2, 3})})
>>> s = set(range(0, 200, 8))
>>> s -= set(range(0, 150, 8)); s.add(-1); s.discard(160); s.add(32)
>>> s, s.copy(), s.pop(), s.pop()
({168, 176, 184, 192, -1}, {32, 176, 192, -1, 184, 152, 168}, 152, 32)
>>> {8, 1} | {0, 9}, {0, 9} | {8, 1}, {8, 1, 3} ^ {0, 9, 3}, {0: 1, 8: 1}.keys() - [3]
({8, 1, 0, 9}, {0, 9, 8, 1}, {0, 1, 8, 9}, {0, 8})
>>> hash(0.5), hash(-1), hash(2**61), hash(frozenset([1, 2])), hash(range(1, 9, 2))
(1152921504606846976, -2, 1, -1826646154956904602, -6362908614013626339)
>>> earn([4, 3, 2])
6
>>> made(300), displayed(300), grown(300), frozen(300), counted(300)
(139666, 125161525, 154605895, 150004776, 4873)
>>> shrunk(300), paired(300)
(151318334, 162671258)
"""

from functools import cache

# strategy: made = memo
# strategy: grown = memo
# strategy: counted = memo
DATA = [k * k * 37 % 1009 - 300 for k in range(400)]
MEMBERS = set(DATA[:30])


def earn(nums):
    keys = list(set(nums))

    @cache
    def best(i):
        if i >= len(keys):
            return 0
        step = 2 if i + 1 < len(keys) and keys[i + 1] == keys[i] + 1 else 1
        return max(best(i + 1), keys[i] * nums.count(keys[i]) + best(i + step))

    return best(0)


def digest(items):
    total = 0
    for item in items:
        total = (total * 31 + item) % 1_000_003
    return total


@cache
def made(n):
    return 0 if n == 0 else (made(n - 1) + digest(set(DATA[n : n + n % 90]))) % 1_000_003


@cache
def displayed(n):
    return 0 if n == 0 else displayed(n - 1) + digest({n, 8 * n, -n}) + digest({4, 2, 1})


@cache
def grown(n):
    if n == 0:
        return 0
    seen = set()
    for k in range(n % 25):
        seen.add(DATA[k] * n)
    return grown(n - 1) + digest(seen)


@cache
def frozen(n):
    return 0 if n == 0 else frozen(n - 1) + digest(x * n for x in MEMBERS)


@cache
def counted(n):
    pairs = {(x % 3, x % 5) for x in DATA[:n]}
    return 0 if n == 0 else counted(n - 1) + len(pairs) + max(pairs)[0]


@cache
def shrunk(n):
    if n == 0:
        return 0
    left = set(DATA[n : n + 6])
    left.discard(DATA[n])
    left.add(n)
    return shrunk(n - 1) + digest(left)


@cache
def paired(n):
    return 0 if n == 0 else paired(n - 1) + digest(a for a, _ in {(x, n) for x in DATA[:5]})
