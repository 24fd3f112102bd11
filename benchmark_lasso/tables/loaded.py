"""What reading a file gives: a design, a response, and an account of how they were made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmark_lasso.tables.matrix import Matrix

# These notes hold column names and counts but no cell, so that they can be published.
ROWS_DROPPED, LEFT_OUT, IMPUTED = "rows dropped", "columns left out", "imputed"


@dataclass(frozen=True)
class Loaded:
    X: Matrix
    y: np.ndarray | None  # None for a table with no target
    notes: dict[str, str]  # label -> what was used, encoded or dropped
    rows: np.ndarray  # each row's number in the file
    target: str | None = "y"
    # For each feature, its column's name and the label that it indicates. A matrix has none.
    origins: list[tuple[str, str | None]] | None = None

    @property
    def public_notes(self) -> dict[str, str]:
        """What was dropped, imputed or left out, without any of the data."""
        public = (ROWS_DROPPED, LEFT_OUT, IMPUTED)
        return {key: self.notes[key] for key in public if self.notes.get(key, "none") != "none"}

    @cached_property
    def feature_names(self) -> list[str]:
        """Such as `dose` and `site=north`. A matrix's columns are named 1, 2, 3."""
        if self.origins is None:
            return [str(number) for number in range(1, self.X.shape[1] + 1)]
        return [name if label is None else f"{name}={label}" for name, label in self.origins]

    @cached_property
    def columns(self) -> list[str]:
        """The names of the columns that the features came from."""
        if self.origins is None:
            return self.feature_names
        return list(dict.fromkeys(name for name, _ in self.origins))

    @cached_property
    def sources(self) -> np.ndarray:
        """Feature j came from `columns[sources[j]]`."""
        if self.origins is None:
            return np.arange(self.X.shape[1])
        positions = {name: position for position, name in enumerate(self.columns)}
        return np.array([positions[name] for name, _ in self.origins])
