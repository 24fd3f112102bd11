import numpy as np
import pytest


@pytest.fixture
def problem():
    """A wide design with uneven columns, half zeros, and three strong effects."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 80)) * (rng.random((60, 80)) < 0.5) * rng.uniform(1, 2, 80)
    return X, X[:, :3] @ [3.0, -2.0, 2.5] + 4 + 0.5 * rng.standard_normal(60)
