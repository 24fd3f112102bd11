"""The base of datasets that the user must name: a file, or a download."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchmark_lasso.plugin.dataset import RealDataset

# benchopt writes names into its page unescaped, and its selectors give `[`, `]` and `=` a meaning.
_UNSAFE = re.compile(r"""[<>&"'`\\/%$=\[\]{}\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]""")


def _harmless(text: str) -> str:
    return _UNSAFE.sub(lambda found: quote(found[0], safe="", errors="surrogateescape"), text)


class RequestedDataset(RealDataset):
    """Skipped until its `request` parameter is set. Its published parameters are harmless text."""

    request: str  # the parameter that names the data
    how_to_request: str

    def published(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Override to hide or add parameters."""
        return parameters

    def public_form(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return {
            key: _harmless(value) if isinstance(value, str) else value
            for key, value in self.published(parameters).items()
        }

    def silent_parameters(self) -> list[str]:
        unset = [key for key, values in self.parameters.items() if [self.given[key]] == values]
        if self.given.get("standardize") and not self.skip_reason():
            unset = [key for key in unset if key != "standardize"]  # a default worth saying
        return [*unset, *super().silent_parameters()]

    def skip_reason(self) -> str | None:
        return self.how_to_request if self.given[self.request] is None else None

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
