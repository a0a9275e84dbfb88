"""Arithmetic at the ends of the ranges that spare compiled code its checks.

>>> products([2**31 - 1, -(2**31), 7] * 4)
([9223372032559808512, 9223372036854775808, 112], 73786976277658337728)
>>> wrapped([3, 1, 4, 1, 5])
76354564
>>> shifts(70)
34529
>>> huge_remainders(20)
1031055224590108196864
>>> divisions(9)
1410
>>> residues([2**31 - 1, -5, 998244353, 998244352, -(2**31)])
[150994941, 998244348, 0, 998244352, 847249411]
>>> floats([1.5, float("nan"), -0.0, 0.0, 2.5])
([1.5, 1.5, 1.5, 1.5, -0.0, 1.5, 0.0, 1.5, 1.5, 2.5], [nan, nan, nan, nan], [-0.0, -0.0, -0.0, -0.0], [0.0, 0.0, 0.0, 0.0])
>>> scattered_keys(300)
(250, 4958768885477)
"""


def products(items):
    results = []
    for a in items:
        results.append(a * a * 2 + abs(a) - -a)
    return results[:3], sum(results)


def wrapped(items):
    total = 0
    for i in range(5):
        for j in range(3):
            total = total * 3 + items[i - j] + items[i + j - 2 if j else i] + items[-1 - j]
    return total


def shifts(n):
    total = 0
    for k in range(n):
        total += (1 << k) % 1000 + (-5 >> k) + ((k & 7) << 60) % 7
    return total


def huge_remainders(n):
    total = 0
    for k in range(4, n):
        residue = (2**62 * k) % 1_000_003
        total = max(total, residue * 2**50)
    return total


def divisions(n):
    total = 0
    for a in range(-n, n):
        for b in range(1, 5):
            total = total * 2 % 100003 + a // b + a % b + (a + n) // b + a // (b - 5)
    return total


def residues(items):
    for i in range(len(items)):
        items[i] %= 998244353
    return items


def floats(items):
    results = []
    for a in items:
        for b in items:
            results.append(min(a, b))
            results.append(max(a, b))
    return results[:10], results[10:14], results[24:28], results[34:38]


def scattered_keys(n):
    counts = {}
    for k in range(n):
        key = k // 2 if k < 100 else (k * k * 7919 if k < 110 else 400 - k)
        counts[key] = counts.get(key, 0) + k
    return len(counts), sum(at * key * counts[key] for at, key in enumerate(counts))
