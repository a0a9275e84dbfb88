r"""The module `itertools`.

>>> next(count(True)), next(count(True, True)), next(count(True, 2))
(1, 1, True)
>>> list(accumulate([1, 2, 3])), list(accumulate([3, 1, 4], max)), list(accumulate([], initial=0)), list(accumulate([2, 3], mul, initial=1))
([1, 3, 6], [3, 3, 4], [0], [1, 2, 6])
>>> list(chain("ab", [], [1])), list(chain.from_iterable([[1], [2, 3]])), list(pairwise("abc")), list(pairwise([1]))
(['a', 'b', 1], [1, 2, 3], [('a', 'b'), ('b', 'c')], [])
>>> list(product("ab", [0, 1])), list(product([0, 1], repeat=2)), list(product()), list(product("a", []))
([('a', 0), ('a', 1), ('b', 0), ('b', 1)], [(0, 0), (0, 1), (1, 0), (1, 1)], [()], [])
>>> ["".join(p) for p in permutations("abcd", 2)], list(permutations([])), list(permutations("a", 2)), len(list(permutations(range(5))))
(['ab', 'ac', 'ad', 'ba', 'bc', 'bd', 'ca', 'cb', 'cd', 'da', 'db', 'dc'], [()], [], 120)
>>> ["".join(c) for c in combinations("abcd", 3)], list(combinations("a", 0)), list(combinations("a", 2))
(['abc', 'abd', 'acd', 'bcd'], [()], [])
>>> ["".join(c) for c in combinations_with_replacement("abc", 2)], list(combinations_with_replacement("", 1))
(['aa', 'ab', 'ac', 'bb', 'bc', 'cc'], [])
>>> [(key, len(list(run))) for key, run in groupby("aabccc")], [key for key, _ in groupby([1, 3, 2], key=lambda n: n % 2)]
([('a', 2), ('b', 1), ('c', 3)], [1, 0])
>>> [list(run) for _, run in list(groupby("aab"))]
[[], []]
>>> list(islice(count(5, 2), 3)), list(islice("abcdefg", 1, None, 3)), list(islice(cycle("ab"), 5)), list(repeat(0, 2)), list(cycle([]))
([5, 7, 9], ['b', 'e'], ['a', 'b', 'a', 'b', 'a'], [0, 0], [])
>>> list(compress("abc", [1, 0, 1])), list(takewhile(bool, [1, 0, 1])), list(dropwhile(bool, [1, 0, 1])), list(filterfalse(None, [1, 0]))
(['a', 'c'], [1], [0, 1], [0])
>>> list(starmap(pow, [(2, 3)])), list(zip_longest("ab", [1], fillvalue="-")), [list(copy) for copy in tee(iter("ab"))]
([8], [('a', 1), ('b', '-')], [['a', 'b'], ['a', 'b']])
>>> combinations("a", -1)
Traceback (most recent call last):
ValueError: r must be non-negative
"""
