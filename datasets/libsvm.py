from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset
from benchmark_lasso.tables.options import FileOptions
lazy from benchmark_lasso.data.downloads import fetch_libsvm
lazy from benchmark_lasso.tables.files import load_content


class Dataset(RequestedDataset):
    """A dataset of the LIBSVM collection, downloaded once."""

    name = "libsvm"
    parameters: dict[str, list[Any]] = {
        "dataset": [None],
        "standardize": [False],
        **RequestedDataset.PLANTING,
    }
    request = "dataset"
    how_to_request = 'downloads only when asked, as in -d "libsvm[dataset=leukemia]"'

    def load(self) -> tuple[Any, Any]:
        name, options = str(self.dataset), FileOptions(standardize=self.standardize)
        loaded = load_content(f"LIBSVM's {name}", fetch_libsvm(name), options)
        return loaded.X, loaded.y
