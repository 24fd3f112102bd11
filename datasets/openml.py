from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset
from benchmark_lasso.tables.options import FileOptions

OPTIONS = ("target", "standardize", "drop_missing", "exclude")


class Dataset(RequestedDataset):
    """A dataset of OpenML, by name or id, downloaded once by scikit-learn."""

    name = "openml"
    parameters: dict[str, list[Any]] = {
        "dataset": [None],
        "version": ["active"],
        **{option: [getattr(FileOptions, option)] for option in OPTIONS},
        **RequestedDataset.PLANTING,
    }
    request = "dataset"
    how_to_request = 'downloads only when asked, as in -d "openml[dataset=tecator]"'

    def load(self) -> tuple[Any, Any]:
        from benchmark_lasso.data.downloads import load_openml  # every run imports every plugin

        options = FileOptions(**{option: getattr(self, option) for option in OPTIONS})
        loaded = load_openml(self.dataset, self.version, options)
        return loaded.X, loaded.y
