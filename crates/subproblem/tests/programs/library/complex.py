"""Complex numbers.

>>> 1j, -1j, 1 + 0j, -(1 + 0j), 1.5 - 2j, complex(), complex(1, -0.0), complex(1j, 1j), 1e16 + 1e-7j
(1j, (-0-1j), (1+0j), (-1-0j), (1.5-2j), 0j, (1-0j), (-1+1j), (1e+16+1e-07j))
>>> (1 + 2j) * (3 - 4j), (1 + 2j) / (3 - 4j), (1 + 2j) / (4 - 3j), 2 - 1j, True + 1j, 10**30 * 1j
((11+2j), (-0.2+0.4j), (-0.08+0.44j), (2-1j), (1+1j), 1e+30j)
>>> 1j**2, (1 + 1j) ** -3, (1 + 1j) ** 0.5, 2**1j, (-8) ** (1 / 3), 0j**0
((-1+0j), (-0.25-0.25j), (1.0986841134678098+0.45508986056222733j), (0.7692389013639721+0.6389612763136348j), (1.0000000000000002+1.7320508075688772j), (1+0j))
>>> (1 + 0.001j) ** 200  # glibc
(0.9801646025964618+0.19868913336732116j)
>>> abs(3 + 4j), (3 + 4j).real, (3 + 4j).imag, (3 + 4j).conjugate(), (2).imag, bool(0j), sum([1j, 2])
(5.0, 3.0, 4.0, (3-4j), 0, False, (2+1j))
>>> 1 + 0j == 1, 1j == 1, 1j != 1j, 2**60 + 1 == complex(2**60), complex(nan) == complex(nan)
(True, False, False, False, False)
>>> {1: "one"}[1 + 0j], 3 + 0j in {3}, {1, 1j, -1, -1j, 1 + 0j}, hash(1.5 + 2j), {0j + 1j: 1}[-(-1j)]
('one', True, {1, (-0-1j), 1j, -1}, 1152921504608846983, 1)
>>> isinstance(1j, complex), type(1j).__name__, f"{1j}", str(complex(inf, nan))
(True, 'complex', '1j', '(inf+nanj)')
>>> 1j / 0
Traceback (most recent call last):
ZeroDivisionError: complex division by zero
>>> 0j**-1
Traceback (most recent call last):
ZeroDivisionError: 0.0 to a negative or complex power
>>> 1j < 2j
Traceback (most recent call last):
TypeError: '<' not supported between instances of 'complex' and 'complex'
>>> 1j // 2
Traceback (most recent call last):
TypeError: unsupported operand type(s) for //: 'complex' and 'int'
>>> (1e200 + 1j) ** 2
Traceback (most recent call last):
OverflowError: complex exponentiation
>>> walks(0j, 12)
457731
"""

from functools import cache
from math import inf, nan  # noqa: F401

WALLS = {2 + 1j, -1 + 1j}


@cache
def walks(place, steps):
    if place in WALLS or steps == 0:
        return int(place == 0)
    return sum(walks(place + step, steps - 1) for step in (1, -1, 1j, -1j))
