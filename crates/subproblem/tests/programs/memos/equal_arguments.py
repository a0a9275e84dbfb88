"""An undecorated recursion can tell equal arguments apart by `is` and `id`.

>>> tree = full(3)
>>> occurrences(tree, tree[1][0]), occurrences(tree, tree[0]), weight(tree, {id(tree[0]): 5})
(1, 1, 5)
>>> is_marked(2, MARKED), is_marked(2, frozenset([1])), span(2) is span(2)
(True, False, False)
"""

MARKED = frozenset([1])


def full(depth):
    return (None, None) if depth == 0 else (full(depth - 1), full(depth - 1))


def occurrences(node, target):
    if node is None:
        return 0
    return (node is target) + occurrences(node[0], target) + occurrences(node[1], target)


def weight(node, weights):
    if node is None:
        return 0
    return weights.get(id(node), 0) + weight(node[0], weights) + weight(node[1], weights)


def is_marked(n, members):
    return members is MARKED if n == 0 else is_marked(n - 1, members)


def span(n):
    return range(n) if n == 0 else span(n - 1)
