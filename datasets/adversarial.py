from typing import Any

from benchmark_lasso.data.adversarial import DESIGNS, load_adversarial
from benchmark_lasso.plugin.dataset import NamedDataset


class Dataset(NamedDataset):
    """Small designs that are known to break lasso solvers."""

    name = "adversarial"
    parameters = {"design": ["mairal_yu", "ties", "duplicates"]}

    @classmethod
    def get_all_parameter_values(cls, name: str) -> list[str] | None:
        return list(DESIGNS) if name == "design" else None

    def get_data(self) -> dict[str, Any]:
        X, y = load_adversarial(self.design)
        return dict(X=X, y=y)
