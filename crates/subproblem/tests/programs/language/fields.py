"""What is a field of a dataclass, and what `auto` gives.

>>> Item(3), Item(3, 4), Item.made
(Item(size=3, worth=1), Item(size=3, worth=4), 0)
>>> shared_default()
Traceback (most recent call last):
ValueError: mutable default <class 'list'> for field items is not allowed: use default_factory
>>> Turn.STRAIGHT.value, f"{Turn.LEFT:>10}|{Turn.LEFT}"
(0, ' Turn.LEFT|Turn.LEFT')
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar


@dataclass
class Item:
    made: ClassVar[int] = 0
    size: int
    worth: int = 1


def shared_default():
    @dataclass
    class Bag:
        items: list = []

    return Bag


class Turn(Enum):
    LEFT = -1
    STRAIGHT = auto()
