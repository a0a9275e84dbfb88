"""Programs that the engine must take."""

import math
from bisect import bisect_left as find
from collections import Counter, namedtuple
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from operator import xor
from typing import NamedTuple

from support import agrees

MODULUS = 1009
Item = namedtuple("Item", "weight value")


def penalty(gap, power=2, *, cap=math.inf):
    return min(gap**power, cap)


@agrees
def test_globals_helpers_and_keywords(cache):
    widths = [3, 5, 2, 7, 4, 4, 1]

    @cache
    def cost(start, *, room=10):
        best: float = 0 if start == len(widths) else math.inf
        for end, used in enumerate(accumulate(widths[start:]), start + 1):
            if used <= room:
                best = min(best, penalty(room - used, cap=50) + cost(start=end, room=room))
        return best % MODULUS

    return cost(0), cost(start=1, room=8), cost(2, room=12)


@agrees
def test_mutual_recursion(cache):
    @cache
    def female(n):
        return n - male(female(n - 1)) if n else 1

    @cache
    def male(n):
        return n - female(male(n - 1)) if n else 0

    return female(40), male(60), female(70)


@agrees
def test_methods(cache):
    class Base:
        FEE = 2

        @staticmethod
        def gain(buy, sell):
            return sell - buy

    class Market(Base):
        def __init__(self, prices):
            self.__prices = prices

        def price(self, day):
            return self.__prices[day]

        @cache
        def best(self, day):
            days = range(day + 1, len(self.__prices))
            deals = (self.gain(self.price(day), self.price(d)) + self.best(d) for d in days)
            return max(self.best(day + 1), max(deals) - self.FEE, Base.FEE) if days else 0

    first, second = Market([1, 3, 2, 8, 4, 9]), Market([9, 1, 20])
    return first.best(0), second.best(0), first.best(2), Market.best(second, 1)


@agrees
def test_a_tree_of_objects(cache):
    class Node:
        __slots__ = "left", "right", "worth"

        def __init__(self, depth, worth):
            self.worth = worth
            self.left = Node(depth - 1, worth * 3 % 17) if depth else None
            self.right = Node(depth - 2, worth * 5 % 19) if depth > 1 else None

    @cache
    def loot(node, may):
        if node is None:
            return 0
        skip = loot(node.left, True) + loot(node.right, True)
        return max(skip, may * (node.worth + loot(node.left, False) + loot(node.right, False)))

    tree = Node(8, 1)
    return loot(tree, True), loot(tree.left, True), loot(Node(3, 2), True)


@agrees
def test_named_tuples_and_dataclasses(cache):
    @dataclass
    class Bag:
        room: int

    items, bag = [Item(5, 10), Item(4, 40), Item(6, 30), Item(4, 50)], Bag(10)

    @cache
    def best(i, used):
        if i == len(items):
            return 0, ()
        value, chosen = best(i + 1, used)
        if used + items[i].weight <= bag.room:
            more, rest = best(i + 1, used + items[i].weight)
            value, chosen = max((value, chosen), (more + items[i].value, (i, *rest)))
        return value, chosen

    return best(0, 0)


@agrees
def test_strings_sets_and_dicts(cache):
    words, worth, stock = {"a", "ab", "bc", "c", "é"}, {"ab": 5}, Counter("aabc")

    @cache
    def split(text):
        if not text:
            return 0, ""
        options = [
            (split(text[len(word) :])[0] + worth.get(word, 1) + stock[word], f"{word}|")
            for word in words
            if text.startswith(word)
        ]
        return max(options, key=lambda option: option[0], default=(-99, "?"))

    return split("abcéab"), split("x")


@agrees
def test_containers_that_the_call_makes_may_change(cache):
    piles = [[1, 2], [3], [1, 4]]

    @cache
    def grundy(n):
        seen, row = set(), []
        for i, pile in enumerate(piles):
            i += 1
            row += pile
            seen.update(grundy(n - take) for take in pile if take <= n)
        row.sort()
        row[0] = find(row, n) + reduce(xor, (b - a for a, b in pairwise(row)))
        return next(value for value in range(row[0] + 9) if value not in seen)

    return [grundy(n) for n in range(30)]


@agrees
def test_two_functions_may_mean_unlike_things_by_one_name(cache):
    def adder(step):
        def add(n):
            return n + step

        return add

    one, ten, step, max = adder(1), adder(10), 100, min

    @cache
    def total(n):
        return max(one(ten(total(n - 1))) + step, 9999) if n else penalty(1)

    return total(20)


@agrees
def test_names_of_builtins_may_be_swapped(cache):
    def outer(max, min):
        def sum(a, b):
            return max(a, b) - min(a, b)

        return sum

    gap = outer(min, max)

    @cache
    def total(n):
        return sum([gap(n, 3), max(n, 2), total(n - 1)]) if n else 0

    return total(9)


@agrees
def test_one_name_may_be_a_local_an_attribute_and_a_global(cache):
    class Box:
        MODULUS = 7
        size = 3

        @cache
        def total(self, n):
            size = self.size
            extra = sum(MODULUS % self.size for MODULUS in range(self.MODULUS))
            return (size * self.total(n - 1) + extra) % MODULUS if n else size

    return Box().total(20)


@agrees
def test_an_attribute_is_not_taken_for_a_local_of_its_name(cache):
    limit = 7

    class Settings:
        limit = 7

    @cache
    def total(n):
        return limit + clamp(n) + total(n - 1) if n else 0

    def clamp(limit):
        return min(limit, Settings.limit)

    return total(20)


@agrees
def test_a_method_may_keep_one_that_is_overridden(cache):
    class Base:
        def gain(self):
            return 1

        score = gain

    class Derived(Base):
        def gain(self):
            return 10

        @cache
        def total(self, n):
            return self.total(n - 1) + self.gain() + self.score() if n else 0

    return Derived().total(9)


@agrees
def test_a_copy_of_a_set_may_change(cache):
    taken = {1, 2}

    @cache
    def total(n):
        more = taken.copy()
        more.add(n)
        return len(more) + total(n - 1) if n else 0

    return total(9)


@agrees
def test_it_raises_if_a_set_is_hashed(cache):
    taken, worth = {1, 2}, {frozenset({1, 2}): 5}

    @cache
    def total(n):
        return total(n - 1) if n else worth[taken]

    return total(3)


@agrees
def test_it_raises_for_a_name_that_is_only_declared(cache):
    @cache
    def total(n):
        MODULUS: int
        return total(n - 1) if n else modulus() + MODULUS  # noqa: F821

    def modulus():
        return MODULUS

    return total(3)


@agrees
def test_an_annotated_named_tuple(cache):
    class Point(NamedTuple):
        x: int

    point = Point(4)

    @cache
    def total(n):
        return total(n - 1) + point.x if n else 0

    return total(3)


@agrees
def test_a_lambda(cache):
    fib = cache(lambda n: n if n < 2 else fib(n - 1) + fib(n - 2))
    return fib(200)


@agrees
def test_numbers_keep_their_types(cache):
    huge = -(7**200)

    @cache
    def echo(n, value):
        return echo(n - 1, value) if n else (value, huge, -0.0, None)

    return echo(3, 2**100), echo(2, "ünï"), echo(4, (1, (2,)))


@agrees
def test_a_driver_in_a_comprehension(cache):
    nums = [n * n * 31 % 101 for n in range(300)]

    @cache
    def ending(i, gap):
        return 1 + max((ending(j, gap) for j in range(i) if nums[j] + gap < nums[i]), default=0)

    return max(ending(i, 0) for i in range(300)), [ending(i, 3) for i in range(200, 0, -7)]
