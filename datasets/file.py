from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmark_lasso.plugin.on_request import RequestedDataset, file_digest
from benchmark_lasso.tables.options import FileOptions
lazy from benchmark_lasso.tables.files import load_file

OPTIONS = asdict(FileOptions())


class Dataset(RequestedDataset):
    """Your own file: a table, or a matrix and its response."""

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
            path = Path(str(parameters["path"])).expanduser().absolute()
            # A worker is given the digest, so that it loads the very file that the results name.
            parameters = {"sha256": file_digest(path), **parameters, "path": str(path)}
        super().save_parameters(**parameters)

    def published(self, parameters: dict[str, Any]) -> dict[str, Any]:
        if self.path is None:
            return parameters
        return parameters | {"path": Path(self.path).name}

    def load(self) -> tuple[Any, Any]:
        options = FileOptions(**{option: getattr(self, option) for option in OPTIONS})
        loaded = load_file(self.path, options, needs_target=self.plant == 0)
        if file_digest(Path(self.path)) != self.sha256:
            raise ValueError(f"{Path(self.path).name} was changed during the run. Run it again.")
        self.notes = loaded.public_notes
        return loaded.X, loaded.y
