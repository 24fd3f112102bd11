from typing import Any

from benchmark_lasso.data.reference import RECIPES, Problem, load_reference
from benchmark_lasso.plugin.on_request import RequestedDataset


class Dataset(RequestedDataset):
    """The real designs of the reference suite, downloaded once and checked."""

    name = "reference"
    parameters: dict[str, list[Any]] = {"design": [None], **RequestedDataset.PLANTING}
    request = "design"
    how_to_request = 'downloads only when asked, as in -d "reference[design=mice]"'

    @classmethod
    def get_all_parameter_values(cls, name: str) -> list[str] | None:
        return list(RECIPES) if name == "design" else None

    def load(self) -> Problem:
        problem = load_reference(self.design)
        self.notes = {"credit": RECIPES[self.design].credit}
        return problem
