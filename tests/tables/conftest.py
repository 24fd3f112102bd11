import pytest

from benchmark_lasso.tables.files import load_file
from benchmark_lasso.tables.options import FileOptions


@pytest.fixture
def read(tmp_path):
    """Load text or bytes as a user's file, with the numbers left as they are."""

    def load(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_file(path, FileOptions(**{"target": "y", "standardize": False} | options))

    return load
