"""Look-ups and decorators that are nearly just caches, and must run as they are written.

>>> keeps_miss(300), never_missing(300), loud(3), loud(3), first_only(9, 1), first_only(9, 2)
3
3
(599, 0, None, None, 1, 1)
>>> swapped(5, 1), by_name(x=4), doubled(5)
(-4, 4, 64)
>>> stale(300)
300
>>> weights[0] = 50
>>> stale(300), stale(301)
(300, 350)
>>> shown(40), len(shown.entries)
(40, 41)
"""

from collections import defaultdict

weights = [1]


def keeps_miss(n, seen={}):
    best = seen.get(n, -1)
    if best != -1:
        return best
    if n > 0:
        best = keeps_miss(n - 1) + 2
    seen[n] = best
    return best


def never_missing(n, zeros=defaultdict(int)):
    try:
        return zeros[n]
    except KeyError:
        zeros[n] = n and never_missing(n - 1) + 1
        return zeros[n]


def skips_none(f):
    known = {}

    def wrapper(n):
        if known.get(n) is None:
            known[n] = f(n)
        return known[n]

    return wrapper


def short_key(f):
    known = {}

    def wrapper(a, b):
        if a not in known:
            known[a] = f(a, b)
        return known[a]

    return wrapper


def swapping(f):
    known = {}

    def wrapper(a, b):
        if (a, b) not in known:
            known[a, b] = f(b, a)
        return known[a, b]

    return wrapper


def doubling(f):
    known = {}

    def wrapper(n):
        if n not in known:
            known[n] = 2 * f(n)
        return known[n]

    return wrapper


def plain(f):
    known = {}

    def wrapper(x):
        if x not in known:
            known[x] = f(x)
        return known[x]

    return wrapper


@skips_none
def loud(n):
    print(n)


@short_key
def first_only(a, b):
    return b if a == 0 else first_only(a - 1, b)


@swapping
def swapped(a, b):
    return a - b


@doubling
def doubled(n):
    return 1 if n == 0 else doubled(n - 1)


@plain
def by_name(n):
    return n and by_name(x=n - 1) + 1


def caching(f):
    known = {}

    def wrapper(*args):
        if args not in known:
            known[args] = f(*args)
        return known[args]

    return wrapper


@caching
def stale(k):
    return k and stale(k - 1) + weights[0]


def showing(f):
    known = {}

    def wrapper(*args):
        if args not in known:
            known[args] = f(*args)
        return known[args]

    wrapper.entries = known
    return wrapper


@showing
def shown(k):
    return k and shown(k - 1) + 1
