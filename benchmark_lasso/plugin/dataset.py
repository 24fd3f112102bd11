"""What the dataset plugins share: short names, random draws, and planted truths."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np

from benchmark_lasso.data.parameters import check_count
from benchmark_lasso.data.truth import plant_truth
from benchmark_lasso.plugin.benchopt_hooks import PublishingDataset
from benchmark_lasso.tables.matrix import Matrix


class NamedDataset(PublishingDataset):
    """A dataset whose name leaves out the parameters that say nothing about it."""

    def silent_parameters(self) -> Collection[str]:
        return ()

    def __repr__(self) -> str:
        silent = self.silent_parameters()
        shown = [f"{key}={value}" for key, value in self.shown.items() if key not in silent]
        return f"{self.name}[{','.join(sorted(shown))}]" if shown else self.name

    def fresh_generator(self, seed: int = 0) -> np.random.Generator:
        """Draws that change with the repetition and `--seed`, but not with the solver."""
        return np.random.default_rng([seed, self.get_seed(use_repetition=True)])


class RealDataset(NamedDataset):
    """A real design, with its own response or, if `plant` > 0, with a planted truth."""

    PLANTING: dict[str, list[Any]] = {"plant": [0], "snr": [3.0], "signal": ["sparse"]}

    _loaded: tuple[Matrix, np.ndarray | None] | None = None

    @abstractmethod
    def load(self) -> tuple[Matrix, np.ndarray | None]:
        """Return the design and its own response, which a planted truth can do without."""

    def silent_parameters(self) -> Collection[str]:
        return self.PLANTING if self.plant == 0 else ()

    def get_data(self) -> dict[str, Any]:
        check_count("plant", self.plant, 0)
        if self._loaded is None:
            self._loaded = self.load()
        X, y = self._loaded
        if self.plant == 0:
            return dict(X=X, y=y)
        return plant_truth(X, self.plant, self.signal, self.snr, self.fresh_generator())
