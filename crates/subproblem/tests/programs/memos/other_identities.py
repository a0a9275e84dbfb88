"""An `is` that compares no tuples leaves equal tuples one key.

>>> paths((30, 30), Heading.EAST)
118264581564861424
"""

# cpython: skip, it would make 10^17 calls

from enum import Enum


class Heading(Enum):
    EAST = 1
    SOUTH = 2


def paths(cell, heading):
    if type(cell) is not tuple:
        raise TypeError(cell)
    row, column = cell
    if row == 0 or column == 0:
        return int(heading is Heading.EAST or heading is Heading.SOUTH)
    return paths((row - 1, column), Heading.SOUTH) + paths((row, column - 1), Heading.EAST)
