from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset


class Dataset(RequestedDataset):
    """A dataset of the LIBSVM collection, downloaded once by libsvmdata."""

    name = "libsvm"
    parameters: dict[str, list[Any]] = {
        "dataset": [None],
        "standardize": [False],
        **RequestedDataset.PLANTING,
    }
    request = "dataset"
    how_to_request = 'downloads only when asked, as in -d "libsvm[dataset=leukemia]"'

    def load(self) -> tuple[Any, Any]:
        from benchmark_lasso.data.downloads import load_libsvm  # every run imports every plugin

        loaded = load_libsvm(str(self.dataset), self.standardize)
        return loaded.X, loaded.y
