"""Containers that have several names stay shared while a loop runs, and afterwards.

>>> same_row(6)
[[15, 15, 15], [15, 15, 15]]
>>> copy_or_alias(40, False), copy_or_alias(40, True)
(4, 861)
>>> linked(5)
([[0, 9], [1, 9], [0, 9], [3, 9], [0, 9]], [0, 9])
>>> Tally().count("abracadabra")
(11, {'a': 5, 'b': 2, 'r': 2, 'c': 1, 'd': 1})
>>> through_a_helper(30)
(30, [0, 1, 4, 9], 841)
>>> garbage(3000)
(4501, [2999, 2999])
>>> Squares.side, Squares.area
(9, 81)
"""

calls = 0


def same_row(n):
    grid = [[0] * 3] * 2
    for i in range(n):
        for j in range(3):
            grid[i % 2][j] += i
    return grid


def copy_or_alias(n, is_aliased):
    previous = [1] * (n + 1)
    for _ in range(2):
        current = previous if is_aliased else previous[:]
        for j in range(1, n + 1):
            current[j] = previous[j] + previous[j - 1]
        previous = current
    return previous[n]


def linked(n):
    shared, rows = [0], []
    for i in range(n):
        rows.append([i] if i % 2 else shared)
    for row in rows[:2] + rows[3:4]:
        row.append(9)
    return rows, shared


class Tally:
    def __init__(self):
        self.total, self.counts = 0, {}

    def note(self, letter):
        self.total += 1
        self.counts[letter] = self.counts.get(letter, 0) + 1

    def count(self, text):
        for letter in text:
            self.note(letter)
        return self.total, self.counts


class Squares:
    for side in range(10):
        area = side * side


def through_a_helper(n):
    squares, last = [], None

    def record(value):
        global calls
        nonlocal last
        calls += 1
        last = value
        squares.append(value)

    for i in range(n):
        record(i * i)
    return calls, squares[:4], last


def garbage(n):
    kept, total = [[0, 0]], 0
    for i in range(n):
        scratch = [[i] * 200 for _ in range(3)]
        kept[0] = scratch[1][:2]
        total += len(scratch) if i % 2 else kept[0][1] == 0
    return total, kept[0]
