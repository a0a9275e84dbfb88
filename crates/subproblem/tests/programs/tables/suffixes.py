"""A suffix as a state. The region also holds starts and lengths that run past the string's end.

>>> total("aa", 10, 2), total("aab", 11, 0), total("a", 3, 2)
(4442546, 1593567, 282499)
"""

from functools import cache

prices = [9903, 31388, 6836, 14108]


@cache
def total(rest, turns, last):
    if turns == 0:
        return 1
    if not rest:
        return 1 if turns < 5 else 0
    found = 0
    for taken in range(3):
        if rest.startswith("a"):
            found += total(rest[taken:], turns - 1, taken) + prices[len(rest)]
    return found
