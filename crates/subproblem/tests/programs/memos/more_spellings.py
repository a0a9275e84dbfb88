"""Memos that fetch before they ask, and decorators of the program's own, are just caches.

>>> by_each_spelling(300)
(133235, 133235, 133235, 133235, 133235)
>>> paths(20, 20), stairs(300), disguised(300), flexible(300)
(137846528820, 58911, 133235, 133235)
>>> paths.__name__, disguised.__name__, hasattr(paths, "cache_info"), stairs(2.0)
('wrapper', 'disguised', False, 2)
>>> made_inside(300)
300
"""

# all compiled
import functools

MOD = 1_000_003


def by_each_spelling(size):
    first, second, third, fourth, table = {}, {}, {}, {}, [-1] * 301

    def fetched(n):
        key = (n,)
        known = first.get(key)
        if known is not None:
            return known
        first[key] = total = n if n < 2 else (fetched(n - 1) + fetched(n - 2)) % MOD
        return total

    def walrus(n):
        if (known := second.get(n, -1)) != -1:
            return known
        second[n] = n if n < 2 else (walrus(n - 1) + walrus(n - 2)) % MOD
        return second[n]

    def refilled(n):
        ways = third.get(n)
        if ways is None:
            if n < 2:
                ways = n
            else:
                ways = (refilled(n - 1) + refilled(n - 2)) % MOD
            third[n] = ways
        return ways

    def from_list(n):
        ways = table[n]
        if ways >= 0:
            return ways
        ways = n if n < 2 else (from_list(n - 1) + from_list(n - 2)) % MOD
        table[n] = ways
        return ways

    def caught(n):
        try:
            return fourth[n]
        except KeyError:
            fourth[n] = n if n < 2 else (caught(n - 1) + caught(n - 2)) % MOD
            return fourth[n]

    return fetched(size), walrus(size), refilled(size), from_list(size), caught(size)


def remember(function):
    seen = {}

    def wrapper(*args):
        if args not in seen:
            seen[args] = function(*args)
        return seen[args]

    wrapper.results = seen
    return wrapper


def remember_one(f):
    """With a docstring."""
    seen = dict()

    def helper(x):
        try:
            return seen[x]
        except KeyError:
            value = seen[x] = f(x)
            return value

    return helper


def remember_all(function):
    seen = {}

    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        key = (args, tuple(sorted(kwargs.items())))
        if key in seen:
            return seen[key]
        result = function(*args, **kwargs)
        seen[key] = result
        return result

    return wrapper


@remember
def paths(a, b):
    return 1 if a == 0 or b == 0 else paths(a - 1, b) + paths(a, b - 1)


def stairs(n):
    return n if n < 3 else (stairs(n - 1) + stairs(n - 2)) % MOD


stairs = remember_one(stairs)


@remember_all
def disguised(n):
    return n if n < 2 else (disguised(n - 1) + disguised(n - 2)) % MOD


@remember
def flexible(n, step=2):
    return n if n < 2 else (flexible(n - 1) + flexible(n - step, step)) % MOD


def made_inside(n, depths=None):
    depths = {} if depths is None else depths
    if n not in depths:
        depths[n] = n and made_inside(n - 1, depths) + 1
    return depths[n]
