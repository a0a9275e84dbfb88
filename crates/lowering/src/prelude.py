"""Builtins and methods that lowering inlines. This file is never run.

`builtin_f` is the builtin `f`, and `str_f` the method `str.f`; lowering calls the rest by name.
A function may raise wherever it likes, since that only hands the call to the interpreter. It may
iterate over an argument only once. A default is an int, a bool or None.

`(a,) == (b,)` is equality as a container tests it, which differs from `a == b` for a NaN.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import floor, gcd, hypot, inf, log, perm
from typing import Any

Key = Callable[[Any], Any] | None

# Operators


def equal(left: Sequence, right: Sequence) -> bool:
    same = len(left) == len(right)
    if same:
        for i in range(len(left)):
            if (left[i],) != (right[i],):
                same = False
                break
    return same


def order(left: Sequence, right: Sequence) -> int:
    for a, b in zip(left, right):
        if (a,) != (b,):
            return -1 if a < b else 1 if a > b else fail()
    return len(left) - len(right)


def has_item(items: Iterable, wanted: Any) -> bool:
    return builtin_any((item,) == (wanted,) for item in items)


def has_text(text: str, wanted: str) -> bool:
    return str_find(text, wanted) >= 0


def fail() -> Any:
    raise ValueError


# Reductions


def builtin_sum(items: Iterable, /, start: Any = 0) -> Any:
    assert not isinstance(start, str)
    total = start
    for item in items:
        total = total + item
    return total


def compensated_sum(items: Iterable, /, start: Any = 0, *, with_ints: bool) -> Any:
    """`sum` from 3.12 on. Knuth's two-sum finds each addition's error without a branch.

    CPython keeps no error where an int meets the first float, and may stop keeping any past a C
    `long`, which may have 32 bits.
    """
    if is_int(start):
        assert not isinstance(start, bool)
    total, error = start, 0.0
    for item in items:
        after = total + item
        if is_plain_float(after):
            part = after - total
            lost = (total - (after - part)) + (item - part)
            if is_int(total):
                assert -(2**30) < total < 2**30
                lost = 0.0
            if is_int(item):
                assert -(2**30) < item < 2**30
                lost = lost if with_ints else 0.0
            error += lost
        total = after
    if not -inf < total < inf:
        return total
    assert -inf < error < inf
    return total + error if error else total


def is_int(number: Any) -> bool:
    """Lowering answers this itself, and may take zero for a float."""
    return fail()


def is_plain_float(number: Any) -> bool:
    """Lowering answers this itself: whether a float here would be Python's and not NumPy's."""
    return fail()


def builtin_prod(items: Iterable, /, *, start: Any = 1) -> Any:
    product = start
    for item in items:
        product = product * item
    return product


def builtin_any(items: Iterable, /) -> bool:
    found = False
    for item in items:
        if item:
            found = True
            break
    return found


def builtin_all(items: Iterable, /) -> bool:
    holds = True
    for item in items:
        if not item:
            holds = False
            break
    return holds


def builtin_next(items: Iterable, /, *default: Any) -> Any:
    assert len(default) < 2
    for item in items:
        return item
    (fallback,) = default
    return fallback


def builtin_reduce(combine: Callable, items: Iterable, /, *initial: Any) -> Any:
    started = len(initial) > 0
    if started:
        (total,) = initial
    for item in items:
        total = combine(total, item) if started else item
        started = True
    return total


def builtin_accumulate(items: Iterable, *, initial: Any = None) -> Iterable:
    totals = [] if initial is None else [initial]
    for item in items:
        totals.append(totals[-1] + item if totals else item)
    return iter(totals)


def running_totals(items: Iterable, *, initial: Any = None) -> Iterable:
    """`accumulate` of items that may change, each of which is taken only when it is needed."""
    totals = [] if initial is None else [initial]

    def add(item: Any) -> Any:
        totals.append(totals[-1] + item if totals else item)
        return totals[-1]

    return chain(tuple(totals), map(add, items))


def builtin_pairwise(items: Iterable, /) -> Iterable:
    """Only for items that may change. The rest are paired by position."""
    earlier = latest = None
    count = 0

    def advance(item: Any) -> bool:
        nonlocal earlier, latest, count
        earlier, latest, count = latest, item, count + 1
        return count > 1

    return ((earlier, item) for item in items if advance(item))


def builtin_combinations(items: Iterable, r: int) -> Iterable:
    pool = tuple(items)
    size = len(pool)
    if r >> 0 == 2:
        return ((pool[i], pool[j]) for i in range(size) for j in range(i + 1, size))
    assert r == 3
    return (
        (pool[i], pool[j], pool[k])
        for i in range(size)
        for j in range(i + 1, size)
        for k in range(j + 1, size)
    )


def builtin_starmap(function: Callable, rows: Iterable, /) -> Iterable:
    return (function(*row) for row in rows)


def extreme(items: Iterable, least: bool, key: Key, has_default: bool, default: Any) -> Any:
    found = False
    for item in items:
        rank = item if key is None else key(item)
        if not found or (rank < best_rank if least else rank > best_rank):  # noqa: F821
            best, best_rank, found = item, rank, True  # noqa: F841
    return default if has_default and not found else best


def builtin_sorted(items: Iterable, /, *, key: Key = None, reverse: bool = False) -> list:
    result = list(items)
    if key is None and not reverse:
        result.sort()
    else:
        list_sort(result, key=key, reverse=reverse)
    return list(result)


# Numbers


def builtin_divmod(a: int, b: int, /) -> tuple[int, int]:
    return a // b, a % b


def builtin_factorial(n: int, /) -> int:
    return perm(n, n)


def builtin_gcd(*numbers: int) -> int:
    divisor = 0
    for number in numbers:
        divisor = gcd(divisor, number)
    return divisor


def builtin_lcm(a: int, b: int, /) -> int:
    divisor = gcd(a, b)
    return abs(int(a) // divisor * int(b)) if divisor else 0


def builtin_round(x: float, /) -> int:
    whole = floor(abs(x))
    excess = abs(x) - whole
    nearest = whole + (excess > 0.5 or excess == 0.5 and whole % 2 == 1)
    return -nearest if x < 0 else nearest


def float_power(base: float, exponent: float, /) -> float:
    return float(base * 1.0) ** float(exponent * 1.0)


def builtin_log(x: float, base: float, /) -> float:
    return log(x) / log(base)


def builtin_fabs(x: float, /) -> float:
    return abs(float(x * 1))


def builtin_dist(p: Sequence, q: Sequence, /) -> float:
    assert len(p) == len(q)
    if len(p) == 2:
        return hypot(offset(p[0], q[0]), offset(p[1], q[1]))
    assert len(p) == 3
    return hypot(offset(p[0], q[0]), offset(p[1], q[1]), offset(p[2], q[2]))


def offset(a: float, b: float) -> float:
    return float(a * 1) - float(b * 1)


def builtin_isinf(x: float, /) -> bool:
    return abs(x) == inf


def builtin_bin(n: int, /) -> str:
    return ("-0b" if n < 0 else "0b") + numeral(abs(n), 2)


def decimal(n: int) -> str:
    return numeral(n, 10) if n >= 0 else "-" + numeral(-n, 10)


def numeral(n: int, base: int) -> str:
    return "".join([chr(48 + n // base**k % base) for k in reversed(range(digit_count(n, base)))])


def digit_count(n: int, base: int) -> int:
    count = 1
    while n >= base:
        n //= base
        count += 1
    return count


def decimal_length(n: int) -> int:
    return digit_count(abs(n), 10) + (n < 0)


def binary_length(n: int, prefix: int) -> int:
    return max(n.bit_length(), 1) + prefix + (n < 0)


def count_zeros(n: int, prefix: int) -> int:
    return max(n.bit_length(), 1) - n.bit_count() + (prefix > 0)


def parse(text: str) -> int:
    return -builtin_int(text[1:], 10) if text[0] == "-" else builtin_int(text, 10)


def builtin_int(text: str, /, base: int) -> int:
    assert isinstance(text, str) and text and base in range(2, 11)
    value = 0
    for character in text:
        digit = int(character)
        assert digit < base
        value = value * base + digit
    return value


# Searching


def builtin_bisect_left(
    a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None
) -> int:
    low, high = search_bounds(a, lo, hi)
    while low < high:
        middle = (low + high) >> 1
        if (a[middle] if key is None else key(a[middle])) < x:
            low = middle + 1
        else:
            high = middle
    return low


def builtin_bisect_right(
    a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None
) -> int:
    low, high = search_bounds(a, lo, hi)
    while low < high:
        middle = (low + high) >> 1
        if x < (a[middle] if key is None else key(a[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def builtin_bisect(
    a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None
) -> int:
    return builtin_bisect_right(a, x, lo, hi, key=key)


def search_bounds(a: Sequence, lo: int, hi: int | None) -> tuple[int, int]:
    assert lo >= 0 and (hi is None or hi >= 0)
    return int(lo >> 0), len(a) if hi is None else int(hi >> 0)


def tuple_count(items: Sequence, wanted: Any, /) -> int:
    return builtin_sum((item,) == (wanted,) for item in items)


def tuple_index(items: Sequence, wanted: Any, start: int = 0, /) -> int:
    assert start >= 0
    for i in range(start, len(items)):
        if (items[i],) == (wanted,):
            return i
    raise ValueError


# Strings


def matches_at(text: str, part: str, start: int) -> bool:
    return builtin_all(text[start + i] == part[i] for i in range(len(part)))


def window(text: str, part: str, start: int, end: int | None) -> range:
    """The positions at which `part` could begin."""
    assert isinstance(part, str) and start >= 0 and (end is None or end >= 0)
    return range(start, (len(text) if end is None else min(end, len(text))) - len(part) + 1)


def str_find(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    for i in window(text, part, start, end):
        if matches_at(text, part, i):
            return i
    return -1


def str_rfind(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    for i in reversed(window(text, part, start, end)):
        if matches_at(text, part, i):
            return i
    return -1


def str_index(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    found = str_find(text, part, start, end)
    assert found >= 0
    return found


def str_count(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    count, free = 0, 0
    for i in window(text, part, start, end):
        if i >= free and matches_at(text, part, i):
            count, free = count + 1, i + len(part)
    return count


def has_part(text: str, part: str, start: int, end: int | None, side: int) -> bool:
    starts = window(text, part, start, end)
    return len(starts) > 0 and matches_at(text, part, starts[-1] if side else start)


def has_any_part(text: str, parts: Any, start: int, end: int | None, side: int) -> bool:
    if isinstance(parts, tuple):
        return builtin_any(has_part(text, part, start, end, side) for part in parts)
    return has_part(text, parts, start, end, side)


def str_startswith(text: str, parts: Any, start: int = 0, end: int | None = None, /) -> bool:
    return has_any_part(text, parts, start, end, 0)


def str_endswith(text: str, parts: Any, start: int = 0, end: int | None = None, /) -> bool:
    return has_any_part(text, parts, start, end, 1)


def str_removeprefix(text: str, part: str, /) -> str:
    return text[len(part) if has_part(text, part, 0, None, 0) else 0 :]


def str_removesuffix(text: str, part: str, /) -> str:
    return text[: len(text) - len(part) if has_part(text, part, 0, None, 1) else len(text)]


def str_replace(text: str, old: str, new: str, most: int = -1, /) -> str:
    assert old and isinstance(new, str)
    characters, done = [], 0
    while most >> 0 != 0 and (found := str_find(text, old, done)) >= 0:
        characters.extend(text[done:found] + new)
        done, most = found + len(old), most - 1
    characters.extend(text[done:])
    return "".join(characters)


def str_lstrip(text: str, unwanted: str, /) -> str:
    assert isinstance(unwanted, str)
    return text[builtin_next((i for i, c in enumerate(text) if c not in unwanted), len(text)) :]


def str_rstrip(text: str, unwanted: str, /) -> str:
    return text[: len(str_lstrip(text[::-1], unwanted))]


def str_strip(text: str, unwanted: str, /) -> str:
    return str_rstrip(str_lstrip(text, unwanted), unwanted)


def str_join(separator: str, parts: Iterable[str], /) -> str:
    characters, is_first = [], True
    for part in parts:
        assert isinstance(part, str)
        if not is_first:
            characters.extend(separator)
        characters.extend(part)
        is_first = False
    return "".join(characters)


def ascii_code(character: str) -> int:
    assert ord(character) < 128
    return ord(character)


def str_isdigit(text: str, /) -> bool:
    return len(text) > 0 and builtin_all(48 <= ascii_code(c) <= 57 for c in text)


def str_isalpha(text: str, /) -> bool:
    return len(text) > 0 and builtin_all(97 <= ascii_code(c) | 32 <= 122 for c in text)


def str_islower(text: str, /) -> bool:
    return has_codes(text, 97, 122) and not has_codes(text, 65, 90)


def str_isupper(text: str, /) -> bool:
    return has_codes(text, 65, 90) and not has_codes(text, 97, 122)


def has_codes(text: str, low: int, high: int) -> bool:
    return builtin_any(low <= ascii_code(c) <= high for c in text)


def str_lower(text: str, /) -> str:
    return "".join([chr(ord(c) + 32 * (65 <= ascii_code(c) <= 90)) for c in text])


def str_upper(text: str, /) -> str:
    return "".join([chr(ord(c) - 32 * (97 <= ascii_code(c) <= 122)) for c in text])


# Lists, sets and dicts


def list_count(items: list, wanted: Any, /) -> int:
    return tuple_count(items, wanted)


def list_index(items: list, wanted: Any, start: int = 0, /) -> int:
    return tuple_index(items, wanted, start)


def list_copy(items: list, /) -> list:
    return list(items)


def list_pop(items: list, index: int = -1, /) -> Any:
    item = items[index]
    del items[index]
    return item


def list_remove(items: list, wanted: Any, /) -> None:
    del items[tuple_index(items, wanted)]


def list_insert(items: list, index: int, item: Any, /) -> None:
    at = len(items) - len(items[index >> 0 :])
    items.append(item)
    for i in range(len(items) - 1, at, -1):
        items[i] = items[i - 1]
    items[at] = item


def list_reverse(items: list, /) -> None:
    for i in range(len(items) // 2):
        items[i], items[~i] = items[~i], items[i]


def list_sort(items: list, /, *, key: Key = None, reverse: bool = False) -> None:
    """A stable merge sort, by runs that double."""
    unsorted = list(items)
    if key is not None:
        items.clear()  # A key finds the list empty.
    ranks = [item if key is None else key(item) for item in unsorted]
    if key is not None:
        assert not items
        items.extend(unsorted)
    size, width = len(items), 1
    places = list(range(size))
    while width < size:
        old = list(places)
        for start in range(0, size, 2 * width):
            middle, end = min(start + width, size), min(start + 2 * width, size)
            i, j = start, middle
            for k in range(start, end):
                if i == middle or j < end and precedes(ranks[old[j]], ranks[old[i]], reverse):
                    places[k], j = old[j], j + 1
                else:
                    places[k], i = old[i], i + 1
        width *= 2
    for k in range(size):
        items[k] = unsorted[places[k]]


def builtin_heappush(heap: list, item: Any, /) -> None:
    assert isinstance(heap, list)
    heap.append(item)
    rise(heap, 0, len(heap) - 1, item)


def builtin_heappop(heap: list, /) -> Any:
    assert isinstance(heap, list)
    last = heap.pop()
    return builtin_heapreplace(heap, last) if heap else last


def builtin_heapreplace(heap: list, item: Any, /) -> Any:
    assert isinstance(heap, list)
    least = heap[0]
    sink(heap, 0, item)
    return least


def builtin_heappushpop(heap: list, item: Any, /) -> Any:
    assert isinstance(heap, list)
    return builtin_heapreplace(heap, item) if heap and heap[0] < item else item


def builtin_heapify(heap: list, /) -> None:
    assert isinstance(heap, list)
    for top in range(len(heap) // 2 - 1, -1, -1):
        sink(heap, top, heap[top])


def rise(heap: list, top: int, hole: int, item: Any) -> None:
    """Fills a hole, or one above it. Programs see the list, so items move as in the interpreter."""
    while hole > top and item < heap[(hole - 1) >> 1]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = item


def sink(heap: list, top: int, item: Any) -> None:
    hole, size = top, len(heap)
    while hole < size >> 1:
        left = 2 * hole + 1
        child = left + (left + 1 < size and not heap[left] < heap[left + 1])
        heap[hole] = heap[child]
        hole = child
    rise(heap, top, hole, item)


def precedes(a: Any, b: Any, reverse: bool) -> bool:
    """Fails if the two have no order, since Python's sort compares other pairs."""
    if a < b:
        return not reverse
    assert b < a or a == b
    return reverse and b < a


def slot_order(members: Sequence[int]) -> list[int]:
    """The positions of distinct ints, in the order of the set that is given them one by one.

    It follows the interpreter's `Slots`, up to the size at which that grows more slowly.
    """
    assert len(members) <= 50_000
    slots, waiting, done = [-1] * 8, [], 0
    while waiting or done < len(members):
        if not waiting:
            waiting.append(done)
            done += 1
        position = waiting.pop()
        slots[free_slot(slots, members[position])] = position
        if not waiting and done * 5 >= (len(slots) - 1) * 3:
            waiting.extend(taken for taken in reversed(slots) if taken >= 0)
            slots.clear()
            slots.extend([-1] * (1 << (done * 4).bit_length()))
    return [taken for taken in slots if taken >= 0]


def free_slot(slots: list[int], member: int) -> int:
    assert abs(member) < (1 << 61) - 1
    mask, perturbation = len(slots) - 1, -2 if member == -1 else member
    start = at = perturbation & mask
    while slots[at] >= 0:
        if start + 9 <= mask and at < start + 9:
            at += 1
        else:
            perturbation = perturbation >> 5 & (1 << 59) - 1
            start = at = (start * 5 + 1 + perturbation) & mask
    return at


def has_bit(member: int, bits: int) -> bool:
    return 0 <= member < 63 and bits >> member & 1 == 1


def has_none_of(members: frozenset, items: Iterable) -> bool:
    return not builtin_any(item in members for item in items)


def has_all_of(members: frozenset, items: Iterable) -> bool:
    return builtin_all(item in members for item in items)


def common_members(members: frozenset, items: Iterable) -> frozenset:
    common = frozenset()
    for item in items:
        if item in members:
            common = common | {item}
            if len(common) == len(members):
                break
    return common


def bit_positions(bits: int) -> Iterable[int]:
    return (member for member in range(bits.bit_length()) if bits >> member & 1)


def unmistakable(number: Any) -> Any:
    """The number, unless it is a float that an equal one could differ from, or a NaN."""
    assert not isinstance(number, float) or number < 0 or number > 0
    return number


def set_discard(items: set, item: Any, /) -> None:
    if item in items:
        items.remove(item)


def dict_get(table: dict, key: Any, default: Any = None, /) -> Any:
    return table[key] if key in table else default


def dict_setdefault(table: dict, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def dict_pop(table: dict, key: Any, /, *default: Any) -> Any:
    assert len(default) < 2
    if key not in table:
        (fallback,) = default
        return fallback
    value = table[key]
    del table[key]
    return value
