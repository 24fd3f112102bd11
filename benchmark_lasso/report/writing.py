"""Files that are written whole or not at all."""

from collections.abc import Mapping
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    write_together({path: content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """On a full disk, every path stays as it was: no page is left beside another run's tables."""
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        for path, content in files.items():
            if isinstance(content, str):
                content = content.encode(errors="backslashreplace")  # an undecodable file name
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
