"""The forward algorithm in log space through hmmlearn."""

import numpy as np
from hmmlearn.hmm import CategoricalHMM


def solve(start: np.ndarray, trans: np.ndarray, emit: np.ndarray, obs: np.ndarray) -> float:
    model = CategoricalHMM(len(start), n_features=emit.shape[1], implementation="log")
    model.startprob_, model.transmat_, model.emissionprob_ = start, trans, emit
    return float(model.score(obs[:, None]))
