"""Strings as data, as states and as results.

>>> splits("applepenapplepie", ["apple", "pen", "pie", "app", "le"])
4
>>> suffixes("catsanddog", ("cat", "cats", "and", "sand", "dog"))
2
>>> common("häxyzlo wörld", "hällo, wrld")
'hälo wrld'
>>> [palindrome(text) for text in ("character", "", "abacdfgdcaba")]
[5, 0, 11]
>>> decodings("1201234")
3
>>> runs("aabccba")
5
>>> searches("abracadabra")
187069
>>> numerals(25)
'25:0b110011-7-5z19:0b100111-3-3t13:0b110'
>>> flips("++++-+++")
True
>>> affixes("abcacab"), affixes("ca")
(56823, 3)
>>> shrink("00ab0abbab00")
'||0a|00aba|00ab0abba'
"""

# all compiled

from functools import cache


def splits(text, words):
    known = set(words)

    @cache
    def ways(i):
        return i == len(text) or sum(ways(j) for j in range(i + 1, len(text) + 1) if text[i:j] in known)

    return ways(0)


@cache
def suffixes(text, words):
    if not text:
        return 1
    return sum(suffixes(text[len(word) :], words) for word in words if text.startswith(word))


def common(a, b):
    @cache
    def longest(i, j):
        if i == len(a) or j == len(b):
            return ""
        if a[i] == b[j]:
            return a[i] + longest(i + 1, j + 1)
        return max(longest(i + 1, j), longest(i, j + 1), key=len)

    return longest(0, 0)


@cache
def palindrome(text):
    if text == text[::-1]:
        return len(text)
    if text[0] == text[-1]:
        return 2 + palindrome(text[1:-1])
    return max(palindrome(text[1:]), palindrome(text[:-1]))


def decodings(digits):
    @cache
    def ways(i):
        if i >= len(digits):
            return 1
        if digits[i] not in "123456789":
            return 0
        pair = digits[i : i + 2]
        return ways(i + 1) + (ways(i + 2) if len(pair) == 2 and int(pair) <= 26 and pair >= "10" else 0)

    return ways(0)


def runs(text):
    @cache
    def fewest(i, last):
        if i == len(text):
            return 0
        return min(fewest(i + 1, text[i]) + (text[i] != last), fewest(i + 1, last) + 1)

    return fewest(0, "")


def searches(text):
    @cache
    def score(i):
        if i > len(text) + 1:
            return 0
        part = text[i : i + 2]
        found = text.find(part, i + 1) + 2 * text.rfind(part) + 3 * text.count(part, i) + ("ra" in part)
        ends = text.endswith(part, 0, i) + part.upper().isupper() + part.isdigit() + part.isalpha()
        return found + ends + 2 * score(i + 1)

    return score(0)


@cache
def numerals(n):
    if n < -12:
        return "start"
    text = f"{n}:{bin(n)}" + "-".join(str(n * 7)) + chr(97 + n % 26) * (n % 3)
    return (text + numerals(n - 6))[:40]


@cache
def flips(row):
    return any(row[i : i + 2] == "++" and not flips(row[:i] + "--" + row[i + 2 :]) for i in range(len(row)))


@cache
def shrink(text):
    shorter = text.strip("0").replace("ab", "0", 1).replace("bb", "b")
    return text if shorter == text else shrink(shorter) + "|" + text.rstrip("0b")


@cache
def affixes(text):
    if not text:
        return 0
    found = text.startswith(("ab", "c")) + 2 * text.endswith(("a", "cab"), 1) + 4 * text.startswith(("",), 3)
    return found + 8 * affixes(text[1:])
