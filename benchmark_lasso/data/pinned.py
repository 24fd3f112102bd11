"""Public files, pinned by checksum and downloaded once."""

import hashlib
import os
from compression import gzip, zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
lazy import pooch

HOME_VARIABLE = "BENCHMARK_LASSO_DATA"


def cache_folder() -> Path:
    home = os.environ.get(HOME_VARIABLE) or user_cache_path("benchmark_lasso") / "data"
    return Path(home).expanduser()


@dataclass(frozen=True)
class PinnedFile:
    url: str
    sha256: str  # of a .gz file's content, since packagers compress it anew
    installed: str | None = None  # where a Debian package keeps the same content

    def read(self) -> bytes:
        cached = cache_folder() / PurePosixPath(self.url).name
        for path in cached, Path(self.installed or cached):
            if (content := self._checked(path)) is not None:
                return content
        cached.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cached.parent) as scratch:
            arrived = Path(scratch, cached.name)
            try:
                pooch.HTTPDownloader()(self.url, arrived, None)
            except OSError as error:
                raise OSError(
                    f"Could not download {self.url}. Check the connection, or put the file in a "
                    f"folder that {HOME_VARIABLE} names. {error}"
                ) from None
            if (content := self._checked(arrived)) is None:
                raise OSError(f"What arrived from {self.url} has the wrong checksum. Try again.")
            arrived.replace(cached)
        return content

    def _checked(self, path: Path) -> bytes | None:
        try:
            content = path.read_bytes()
            content = gzip.decompress(content) if path.suffix == ".gz" else content
        except OSError, EOFError, zlib.error:
            return None
        return content if hashlib.sha256(content).hexdigest() == self.sha256 else None
