"""A round that is run again must not find the keys that its first run added.

>>> sizes(10)
[3, 3, 3, 3, 3, 4, 5, 6, 7, 8]
"""

from collections import defaultdict


def sizes(rounds):
    weights = defaultdict(int)

    def total(n):
        return 0 if n == 0 else total(n - 1) + weights[n]

    def size(n):
        return len(weights) if n == 0 else size(n - 1)

    # The first call adds keys, and the others leave compiled code.
    total(3), total(3), size(3)
    found = []
    for i in range(rounds):
        found.append(size(i) + total(i))
    return found
