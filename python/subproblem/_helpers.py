"""The text of functions that make the engine do as this Python does, where the two differ."""

import sys

# The engine may compute `a * b % m` exactly, where NumPy would have wrapped the product around.
INT64 = """\
def {name}(number):
    assert -9223372036854775807 <= number <= 9223372036854775807
    return number"""

# NumPy rounds two integers to floats before it divides them, and the engine doesn't.
EXACT_IN_FLOAT = """\
def {name}(number):
    assert -(2**53) <= number <= 2**53
    return number"""

# Since 3.12, `sum` keeps the rounding error of each addition, and adds them all at the end. Knuth's
# two-sum finds the same errors without a branch. An assertion leaves a rare case to Python.
SUM_OF_FLOATS = """\
def {name}(items, start=0):
    total, error = start, 0.0
    for item in items:
        after = total + item
        part = after - total
        error += (total - (after - part)) + (item - part)
        total = after
    if error and -1e999 < error < 1e999:
        return total + error
    assert error == 0 or not -1e999 < total < 1e999
    return total"""

# It keeps no error where an int meets the first float, nor, until 3.14, where a float meets an int.
# Past a C `long`, which may have 32 bits, it may stop keeping them.
SUM_OF_NUMBERS = f"""\
def {{name}}(items, start=0):
    total, error, is_large = start, 0.0, False
    for item in items:
        after = total + item
        for number in total, item:
            is_large |= not isinstance(number, float) and not -(2**30) < number < 2**30
        if isinstance(total, float) and ({sys.version_info >= (3, 14)} or isinstance(item, float)):
            part = after - total
            error += (total - (after - part)) + (item - part)
        total = after
    if not isinstance(total, float) or not -1e999 < total < 1e999:
        return total
    assert not is_large and -1e999 < error < 1e999
    return total + error if error else total"""
