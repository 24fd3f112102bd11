"""The base of datasets that the user must name: a file, or a download.

This module holds the datasets' hooks into benchopt's private API.
"""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchopt import BaseDataset, BaseObjective

from benchmark_lasso.plugin.dataset import RealDataset

# benchopt writes names into its page unescaped, and its selectors give `[`, `]` and `=` a meaning.
_UNSAFE = re.compile(r"""[<>&"'`\\/%$=\[\]{}\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]""")


def _harmless(text: str) -> str:
    return _UNSAFE.sub(lambda found: quote(found[0], safe="", errors="surrogateescape"), text)


class RequestedDataset(RealDataset):
    """Skipped until its `request` parameter is set. Its published parameters are harmless text.

    benchopt uses `_parameters` both to publish a dataset and to rebuild it in another process.
    Here it holds the published form, and the user's own values travel beside it.
    """

    request: str  # the parameter that names the data
    how_to_request: str

    def published(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Override to hide or add parameters."""
        return parameters

    def save_parameters(self, **parameters: Any) -> None:
        super().save_parameters(**parameters)
        self._given: dict[str, Any] = self._parameters
        self._parameters: dict[str, Any] = {
            key: _harmless(value) if isinstance(value, str) else value
            for key, value in self.published(self._given).items()
        }

    def _get_mixin_args(self) -> tuple[Any, ...]:
        return (*super()._get_mixin_args()[:2], self._given)

    def silent_parameters(self) -> list[str]:
        unset = [key for key, values in self.parameters.items() if [self._given[key]] == values]
        if self.standardize and not self.skip_reason():
            unset = [key for key in unset if key != "standardize"]  # a default worth saying
        return [*unset, *super().silent_parameters()]

    def skip_reason(self) -> str | None:
        return self.how_to_request if self._given[self.request] is None else None

    def get_data(self) -> dict[str, Any]:
        return {} if self.skip_reason() else super().get_data()


def file_digest(path: Path) -> str | None:
    """Tells apart files of the same name, and versions of one file. None if it is unreadable."""
    try:
        status = path.stat()
        if path.is_file():
            return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        pass  # loading it will say why
    return None


@lru_cache
def _digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:8]


_set_dataset = BaseObjective._set_dataset


def _set_dataset_or_skip(objective: BaseObjective, dataset: BaseDataset) -> tuple[bool, str | None]:
    """benchopt gives a dataset no way to skip itself, and ends the whole run if one raises."""
    if isinstance(dataset, RequestedDataset) and (reason := dataset.skip_reason()):
        return True, reason
    return _set_dataset(objective, dataset)


BaseObjective._set_dataset = _set_dataset_or_skip
