r"""`functools`, `operator`, `copy` and `typing`.

>>> [step(13, 2) for step in (itruediv, ifloordiv, imod, ipow, ilshift, irshift)]
[6.5, 6, 1, 169, 52, 3]
>>> reduce(xor, [1, 2, 4]), reduce(operator.add, [], "empty"), reduce(lambda a, b: a * 10 + b, [1, 2, 3])
(7, 'empty', 123)
>>> partial(pow, 2)(5), partial(sorted, reverse=True)([1, 2]), partial(int, base=2)("11", base=8), partial(divmod, 7, 2)()
(32, [2, 1], 9, (3, 1))
>>> sorted(["3", "30", "34"], key=cmp_to_key(lambda a, b: int(b + a) - int(a + b))), max([1, 2], key=cmp_to_key(lambda a, b: b - a))
(['34', '3', '30'], 1)
>>> itemgetter(1)("ab"), itemgetter(1, 0)("ab"), floordiv(7, 2), or_(1, 2), neg(1), not_(0), lt(1, 2), contains([1], 1)
('b', ('b', 'a'), 3, 3, -1, True, True, True)
>>> row = [0]
>>> grid = [row, row, {"k": (row,)}]
>>> twin = copy.deepcopy(grid)
>>> twin[0].append(1), twin, grid, copy.copy(grid)[0] is row
(None, [[0, 1], [0, 1], {'k': ([0, 1],)}], [[0], [0], {'k': ([0],)}], True)
>>> Grid = List[List[int]]
>>> reduce(add, [])
Traceback (most recent call last):
TypeError: reduce() of empty iterable with no initial value
"""

import copy  # noqa: F401
