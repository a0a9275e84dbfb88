"""Two proteins and a symmetric substitution matrix in BLOSUM's range."""

import numpy as np

LENGTH = {"small": 420, "large": 20_000}
ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def arguments(size: str) -> dict:
    rng = np.random.default_rng(2)
    a, b = ("".join(rng.choice(list(ACIDS), LENGTH[size])) for _ in range(2))
    scores = np.triu(rng.integers(-4, 3, (20, 20)), 1)
    scores = scores + scores.T + np.diag(rng.integers(4, 12, 20))
    matrix = {(x, y): int(scores[i, j]) for i, x in enumerate(ACIDS) for j, y in enumerate(ACIDS)}
    return {"a": a, "b": b, "matrix": matrix, "gap_open": 11, "gap_extend": 1}
