"""Tell amounts with a unit or a currency, such as `5 kg`, from labels with digits, and dates."""

import re
from collections import Counter
from collections.abc import Sequence

import pyarrow.compute as pc

from benchmark_lasso.tables.table import MISSING_WORDS, Column, is_numeral

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
is_date = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)\b(?![-/.])|\d{4}-\d\d-\d\dT"
    rf"|\d\d?:\d\d|\d\d?[-. ]+{_MONTH}(\b|[a-z]*\W+\d)|{_MONTH}[a-z]*\.? \d\d?,? \d{{4}}",
    re.IGNORECASE,
).match

_SIGN = "[-+\u2212]?"
_NUMBER = "[-+\u2212]?(?:\\d[\\d.,' \u00a0\u202f]*|[.,]\\d*)?\\d"
_GAP = "[\\s\u00a0\u202f]*"
_AMOUNT = re.compile(rf"{_SIGN}(\D*?){_GAP}{_NUMBER}({_GAP}[^-\u2013\d\s.,:+/_()].*?)?")
# Accountants put a loss in brackets, with any unit inside or outside them.
BRACKETED = r"^\s*([^\d()]*)\(\s*([^()]*\d[^()]*?)\s*\)([^()]*)$", r"-\1\2\3"
# Any other word before a number makes a label of it: Site 3, Q1, p12.
_CURRENCY = re.compile(
    r"[A-Z]{0,3}[$¢-¥\u20a0-\u20c0%]|Rs\.?|kr\.?|Fr\.|USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|BRL"
    r"|MXN|ARS|CLP|COP|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|TRY|ILS|AED|SAR|EGP|ZAR|NGN|KES|KRW"
    r"|HKD|SGD|TWD|THB|IDR|MYR|PHP|VND|PKR|BDT"
)
_LABEL_ENDING = re.compile(r"[A-Z][a-z]{2,}.*|[A-JN-UX-Z]|st|nd|rd|th")  # 2Fam, 3B, 4th


def _unit(cell: str) -> tuple[str, str] | None:
    """What stands before and after the number, if the cell is an amount."""
    found = _AMOUNT.fullmatch(cell)
    if found is None or is_numeral(cell) or is_date(cell):
        return None
    before, after = found[1].strip(), found[2] or ""
    if not (
        _CURRENCY.fullmatch(before) if before else after and not _LABEL_ENDING.fullmatch(after)
    ):
        return None
    return before, re.sub(r"(?<=[a-z]{3})s$", "", after.strip())  # 1 year, 2 years


def has_several_units(labels: Sequence[str]) -> bool:
    """True of `5 kg, 7 kg, 300 g`, but not of `1 Low, 2 High`, where each word has one number."""
    units = Counter(filter(None, (_unit(re.sub(*BRACKETED, label)) for label in labels)))
    if 3 * units.total() <= 2 * len(labels) or len(units) > 8:
        return False
    return max(units.values()) > 1 or all(_CURRENCY.fullmatch("".join(unit)) for unit in units)


def strip_unit(column: Column) -> Column:
    """The column's amounts as bare numerals, if most of its cells have one unit. Else itself."""
    assert column.text is not None
    first_bytes = column.text.chunk(0).buffers()[2] or b""
    if not bytes(first_bytes[:2000]).translate(None, b"0123456789.,+-eE "):
        return column
    cells = [cell.strip() for cell in pc.unique(column.text[:1000]).drop_null()[:200].to_pylist()]
    cells = [cell for cell in cells if cell not in MISSING_WORDS]
    units = Counter(filter(None, map(_unit, cells)))
    if len(units) != 1 or 2 * units.total() <= len(cells):
        return column
    [(before, after)] = units
    plural = "s?" if re.search("[a-z]{3}$", after) else ""
    pattern = (
        rf"^\s*({_SIGN})\Q{before}\E{_GAP}({_NUMBER}){_GAP}\Q{after}\E{plural}\s*$|^\s*(0)\s*$"
    )
    text = pc.if_else(pc.match_substring_regex(column.text, pattern), column.text, None)
    text = pc.replace_substring_regex(text, pattern, r"\1\2\3")
    return Column(column.name, text, unit=f"{before} {after}".strip())
