"""How a user's file is to be read. The `file` dataset's parameters are these fields."""

import codecs
from dataclasses import dataclass
from typing import Any

COLUMN_LISTS = ("exclude", "categorical", "numeric")

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
_DECIMAL_NAMES = {"point": ".", "comma": ",", ".": ".", ",": ","}


def check_flag(name: str, value: Any) -> None:
    # The text "false" would count as true.
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


@dataclass(frozen=True)
class FileOptions:
    target: str | None = None
    standardize: bool = True
    drop_missing: bool = False
    impute: bool = False
    exclude: str | None = None  # column names, separated by commas
    categorical: str | None = None  # likewise
    numeric: str | None = None  # likewise
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        for name in ("standardize", "drop_missing", "impute"):
            check_flag(name, getattr(self, name))
        if self.header is not None:
            check_flag("header", self.header)
        # benchopt reads `target=2020` as a number, and YAML may give a list.
        for name in ("target", *COLUMN_LISTS, "separator", "sheet"):
            if (value := getattr(self, name)) is not None:
                parts = value if isinstance(value, list | tuple) else [value]
                object.__setattr__(self, name, ",".join(map(str, parts)))
        if self.decimal is not None and self.decimal not in _DECIMAL_NAMES:
            raise ValueError(f"decimal must be 'point' or 'comma'; got {self.decimal!r}.")
        if self.delimiter is not None and len(self.delimiter.encode()) != 1:
            raise ValueError(
                "separator must be one ASCII character, or tab, comma, semicolon or space; "
                f"got {self.separator!r}."
            )
        try:
            codecs.lookup(self.encoding)
        except LookupError, TypeError:
            raise ValueError(f"Unknown encoding {self.encoding!r}.") from None

    @property
    def delimiter(self) -> str | None:
        return _SEPARATOR_NAMES.get(self.separator or "", self.separator)

    @property
    def decimal_mark(self) -> str | None:
        return _DECIMAL_NAMES.get(self.decimal or "")
