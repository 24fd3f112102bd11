from typing import Any

import numpy as np

from benchmark_lasso.data.parameters import check_count
from benchmark_lasso.data.simulation import simulate_design
from benchmark_lasso.data.truth import plant_truth
from benchmark_lasso.plugin.dataset import NamedDataset
from benchmark_lasso.tables.options import check_flag


class Dataset(NamedDataset):
    """A random design with a known truth and noise level."""

    name = "simulated"
    parameters: dict[str, list[Any]] = {
        "n_samples, n_features": [(100, 300), (500, 50)],
        "design": ["autoregressive"],
        "rho": [0.6],
        "density": [1.0],
        "n_nonzero": [10],
        "signal": ["sparse"],
        "snr": [3.0],
        "seed": [0],
        "resample": [False],
    }
    test_parameters = {"n_samples": [30], "n_features": [50], "density": [1.0, 0.3]}

    def silent_parameters(self) -> list[str]:
        optional = ["density", "n_nonzero", "signal", "snr", "seed", "resample"]
        silent = [key for key in optional if [getattr(self, key)] == self.parameters[key]]
        return [*silent, "rho"] if self.design == "independent" else silent

    def get_data(self) -> dict[str, Any]:
        check_count("seed", self.seed, 0)
        check_flag("resample", self.resample)
        rng = self.fresh_generator(self.seed) if self.resample else np.random.default_rng(self.seed)
        X = simulate_design(
            self.n_samples, self.n_features, self.design, self.rho, self.density, rng
        )
        return plant_truth(X, self.n_nonzero, self.signal, self.snr, rng)
