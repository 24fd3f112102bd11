from dataclasses import replace
from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset
from benchmark_lasso.tables.options import FileOptions
lazy from benchmark_lasso.data.downloads import fetch_openml_data
lazy from benchmark_lasso.tables.files import load_content

OPTIONS = ("standardize", "drop_missing", "impute", "exclude", "categorical", "numeric")


class Dataset(RequestedDataset):
    """A dataset of OpenML, by name or id, downloaded once by scikit-learn."""

    name = "openml"
    parameters: dict[str, list[Any]] = {
        "dataset": [None],
        "version": ["active"],
        "target": [None],
        **{option: [getattr(FileOptions, option)] for option in OPTIONS},
        **RequestedDataset.PLANTING,
    }
    request = "dataset"
    how_to_request = 'downloads only when asked, as in -d "openml[dataset=cpu_act]"'

    def load(self) -> tuple[Any, Any]:
        content, target, others = fetch_openml_data(self.dataset, self.version, self.target)
        options = FileOptions(target, **{option: getattr(self, option) for option in OPTIONS})
        options = replace(options, exclude=",".join(filter(None, [options.exclude, *others])))
        loaded = load_content(f"OpenML's {self.dataset}", content, options)
        self.notes = loaded.public_notes
        return loaded.X, loaded.y
