"""Which operand's method an operator calls.

>>> max(Job(1), Job(2)), min(Job(1), Job(2)), Job(1) > Job(2), (1,) > Job(2), Job(1) >= (1,)
(Job(due=2), Job(due=2), False, True, True)
>>> items = alias = [0]
>>> items += Job(1)
>>> alias
[0, 1]
>>> Base() + Derived(), Derived() + Base(), Base() + Heir(), Base() < Derived(), Base() < Base()
('derived', 'base', 'base', False, True)
"""

from typing import NamedTuple


class Job(NamedTuple):
    due: int

    def __lt__(self, other):
        return self.due > other[0]


class Base:
    def __add__(self, other):
        return "base"

    def __radd__(self, other):
        return "reflected"

    def __lt__(self, other):
        return True


class Heir(Base):
    pass


class Derived(Base):
    def __radd__(self, other):
        return "derived"

    def __gt__(self, other):
        return False
