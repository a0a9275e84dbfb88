"""Inventory control through QuantEcon, with sparse state-action pairs."""

import numpy as np
from quantecon.markov import DiscreteDP, backward_induction
from scipy import sparse


def solve(
    horizon: int,
    capacity: int,
    pmf: np.ndarray,
    fixed: float,
    unit: float,
    holding: float,
    shortage: float,
    discount: float,
) -> float:
    levels = np.arange(capacity + 1)
    surplus = levels[:, None] - np.arange(len(pmf))
    left = np.maximum(surplus, 0)
    period_cost = (holding * left + shortage * (left - surplus)) @ pmf
    moves = sparse.csr_matrix((np.tile(pmf, len(levels)), (levels.repeat(len(pmf)), left.ravel())))
    stock, level = np.triu_indices(capacity + 1)
    order = level - stock
    reward = -(fixed * (order > 0) + unit * order + period_cost[level])
    model = DiscreteDP(reward, moves[level], discount, stock, order)
    values, _ = backward_induction(model, horizon)
    return float(-values[0, 0])
