"""Viterbi decoding through hmmlearn, which also finds the path."""

import numpy as np
from hmmlearn.hmm import CategoricalHMM


def solve(start: np.ndarray, trans: np.ndarray, emit: np.ndarray, obs: np.ndarray) -> float:
    model = CategoricalHMM(len(start), n_features=emit.shape[1])
    model.startprob_, model.transmat_, model.emissionprob_ = start, trans, emit
    return float(model.decode(obs[:, None])[0])
