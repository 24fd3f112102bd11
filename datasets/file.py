from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset, file_digest
from benchmark_lasso.tables.options import FileOptions

OPTIONS = asdict(FileOptions())


class Dataset(RequestedDataset):
    """Your own file: CSV, a spreadsheet, Parquet, .npz or svmlight."""

    name = "file"
    parameters: dict[str, list[Any]] = {
        "path": [None],
        **{option: [default] for option, default in OPTIONS.items()},
        **RequestedDataset.PLANTING,
    }
    request = "path"
    how_to_request = 'needs a file, as in -d "file[path=table.csv,target=price]"'

    def save_parameters(self, **parameters: Any) -> None:
        if parameters.get("path") is not None:
            # Workers may start in another folder.
            parameters["path"] = str(Path(str(parameters["path"])).expanduser().absolute())
        super().save_parameters(**parameters)

    def published(self, parameters: dict[str, Any]) -> dict[str, Any]:
        if self.path is None:
            return parameters
        path = Path(self.path)
        return parameters | {"path": path.name, "sha256": file_digest(path)}

    def load(self) -> tuple[Any, Any]:
        from benchmark_lasso.tables.files import load_file  # every run imports every plugin

        options = FileOptions(**{option: getattr(self, option) for option in OPTIONS})
        loaded = load_file(self.path, options, needs_target=self.plant == 0)
        return loaded.X, loaded.y
