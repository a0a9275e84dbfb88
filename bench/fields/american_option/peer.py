"""An American put in Numba, with the powers tabulated and one rolling row."""

import math

import numpy as np
from numba import njit


@njit
def solve(spot: float, strike: float, rate: float, sigma: float, years: float, steps: int) -> float:
    dt = years / steps
    u = math.exp(sigma * math.sqrt(dt))
    d = 1 / u
    p = (math.exp(rate * dt) - d) / (u - d)
    discount = math.exp(-rate * dt)
    powers = np.arange(steps + 1.0)
    ups, downs = spot * u**powers, d ** powers[::-1]
    values = np.maximum(strike - ups * downs, 0.0)
    for n in range(steps - 1, -1, -1):
        row = downs[steps - n :]
        for j in range(n + 1):
            hold = discount * (p * values[j + 1] + (1 - p) * values[j])
            values[j] = max(strike - ups[j] * row[j], hold)
    return values[0]
