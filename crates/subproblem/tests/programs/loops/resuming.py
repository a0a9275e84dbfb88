"""Where compiled code can't go on, the interpreter takes over in the same state.

>>> fibonacci(100)
354224848179261915075
>>> widening(40)
(549755813888, 1099511627775)
>>> stopped_by([5, 4, 0, 2])
('ZeroDivisionError', 2, [20, 25], [1, 1, 1, 0])
>>> past_the_end(50)
('IndexError', 49, 49)
>>> progress(7)
0 0
3 6
6 21
21
>>> first_pair([1, 4, 9, 16], 13), first_pair([1, 4, 9, 16], 14)
((1, 2), 'none')
>>> collatz(27)
(111, 1)
>>> shrinking([3, 1, 4, 1, 5, 9, 2, 6])
[3, 1, 4, 1]
>>> grown_dict()
Traceback (most recent call last):
RuntimeError: dictionary changed size during iteration
>>> unbound([])
Traceback (most recent call last):
UnboundLocalError: cannot access local variable 'last' where it is not associated with a value
>>> sum(1 << k for k in range(70)), all(10 // (3 - k) for k in range(3)), any(k > 2 for k in range(9))
(1180591620717411303423, True, True)
"""


def fibonacci(n):
    table = [0, 1]
    for i in range(2, n + 1):
        table.append(table[i - 1] + table[i - 2])
    return table[n]


def widening(n):
    powers = [1] * n
    for i in range(1, n):
        powers[i] = 2 * powers[i - 1]
    return powers[-1], sum(powers)


def stopped_by(divisors):
    quotients, seen = [], [0] * len(divisors)
    try:
        for i, divisor in enumerate(divisors):
            seen[i] += 1
            quotients.append(100 // divisor)
    except ZeroDivisionError as error:
        return type(error).__name__, i, quotients, seen


def past_the_end(n):
    row = [0] * n
    try:
        for _ in range(3):
            for j in range(n):
                row[j + 1] = row[j] + 1
    except IndexError as error:
        return type(error).__name__, j, row[-1]


def progress(n):
    total = 0
    for i in range(n):
        total += i
        if i % 3 == 0:
            print(i, total)
    return total


def first_pair(numbers, wanted):
    for i, first in enumerate(numbers):
        for j in range(i + 1, len(numbers)):
            if first + numbers[j] == wanted:
                return i, j
    else:
        return "none"


def collatz(n):
    steps = 0
    while (n := n // 2 if n % 2 == 0 else 3 * n + 1) != 1:
        steps += 1
    else:
        steps += 1
    return steps, n


def shrinking(items):
    seen = []
    for item in items:
        seen.append(item)
        items.pop()
    return seen


def grown_dict():
    table = {0: 0, 1: 1}
    for key in table:
        table[key + 2] = 0


def unbound(rows):
    for _ in range(3):
        for last in rows:
            pass
    return last
