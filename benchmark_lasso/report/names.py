"""How problems, solvers and numbers are named, coloured and printed, wherever they appear."""

import colorsys
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

# Bytes. Less cannot be told from none: a process has pages to spare.
LEAST_MEMORY = 1e5

_FOLDERS = re.compile(
    r"""
    (?<=['"=]) (?:[A-Za-z]:\\|~?/) (?:(?:(?!\s-)[^\n/\\'",\]])+[/\\])+  # delimited: may hold spaces
    | (?<![\w.:/<~)\]]) (?:[A-Za-z]:\\|~?/) (?:[^\s/\\'"]+[/\\])+
    """,
    re.VERBOSE,
)
_PARAMETERS = re.compile(r"(.*?)\[(\w+=.*)\](.*)", re.DOTALL)
# Parameters that say which data these are: shown even when constant, and by their value alone.
_IDENTITY = ("path", "design", "dataset", "name")

# Neighbours differ in hue and in lightness; markers tell solvers apart without colour.
_COLOURS = (
    "#2f6fb7", "#e5801f", "#2e9a5b", "#cf3f4b", "#8659c2", "#8c5a44", "#dc6fb4", "#1fa9b8",
    "#a3a31c", "#5f6b7a", "#17356b", "#f0b429", "#145c3a", "#7d1738", "#b7a1e8", "#79b8ef",
    "#83c76a", "#f5937f", "#111111",
)  # fmt: skip
_MARKERS = (("circle", "o"), ("square", "s"), ("diamond", "D"), ("triangle-up", "^"), ("x", "X"))


class Style(NamedTuple):
    colour: str
    plotly_marker: str
    matplotlib_marker: str


def styles(solvers: Iterable[str]) -> dict[str, Style]:
    """One colour and marker for each solver, dealt in the order given."""
    return {
        solver: Style(_colour(i), *_MARKERS[i % len(_MARKERS)])
        for i, solver in enumerate(dict.fromkeys(solvers))
    }


def _colour(index: int) -> str:
    if index < len(_COLOURS):
        return _COLOURS[index]
    # Steps of the golden angle never return to a hue.
    rgb = colorsys.hls_to_rgb(index * 0.381966 % 1, (0.32, 0.48, 0.64)[index % 3], 0.8)
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()


def without_folders(text: str) -> str:
    """Cut every absolute path down to its last part."""
    return _FOLDERS.sub("", text)


def split_name(name: str) -> tuple[str, dict[str, str]]:
    """Split benchopt's ``base[key=value,...]`` into the base and its parameters."""
    match = _PARAMETERS.fullmatch(name)
    if match is None:
        return name, {}
    pairs = (item.split("=", 1) for item in re.split(r",(?=\w+=)", match[2]))
    return match[1] + match[3], {key: value for key, value in pairs}


def problem_labels(problems: Sequence[tuple[str, str]], always: Sequence[str] = ()) -> list[str]:
    """Short, distinct labels for (dataset, objective) pairs.

    They hold what tells the problems apart, and the objective's parameters listed in ``always``.
    """
    datasets = _shorten({dataset for dataset, _ in problems}, keep_base=True)
    objectives = _shorten({objective for _, objective in problems}, keep_base=False, always=always)
    short = [" ".join(filter(None, (datasets[d], objectives[o]))) for d, o in problems]
    uses = Counter(short)
    return [
        label if uses[label] == 1 else " ".join(problem)
        for label, problem in zip(short, problems, strict=True)
    ]


def _shorten(names: set[str], keep_base: bool, always: Sequence[str] = ()) -> dict[str, str]:
    parts = {name: split_name(name) for name in names}
    family_size = Counter(base for base, _ in parts.values())
    uses: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for base, parameters in parts.values():
        uses[base].update(parameters.items())
    short = {}
    for name, (base, parameters) in parts.items():
        shared = {item[0] for item in parameters.items() if uses[base][item] == family_size[base]}
        shared -= set(always)
        words = [base] if keep_base else []
        words += [parameters.pop(key) for key in _IDENTITY if key in parameters]
        if {"n_samples", "n_features"} <= parameters.keys():
            words.append(f"{parameters.pop('n_samples')}x{parameters.pop('n_features')}")
        words += [f"{key}={value}" for key, value in parameters.items() if key not in shared]
        short[name] = unquote(" ".join(words))  # datasets percent-encode what users typed
    return short


def natural_order(text: str) -> list[str | float]:
    """A sort key under which n_samples=50 comes before n_samples=100."""
    parts = re.split(r"(\d+(?:\.\d+)?)", text)
    return [float(part) if i % 2 else part for i, part in enumerate(parts)]


def slug(text: str) -> str:
    """A file name's worth of the text."""
    return re.sub(r"\W+", "-", text, flags=re.ASCII).strip("-")


def format_accuracy(accuracy: float) -> str:
    return f"1e{round(math.log10(accuracy))}"


def format_seconds(seconds: float) -> str:
    if not math.isfinite(seconds):
        return "-"
    for unit, scale in (("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999.5 else f"{seconds:.0f} s"


def format_bytes(size: float) -> str:
    if not math.isfinite(size):
        return "-"
    if size < LEAST_MEMORY:
        return f"<{format_bytes(LEAST_MEMORY)}"
    return f"{size / 1e6:.3g} MB" if size < 999.5e6 else f"{size / 1e9:.3g} GB"


def format_ratio(ratio: float) -> str:
    if not math.isfinite(ratio):
        return "-"
    return f"{ratio:{'.2g' if ratio < 0.95 else '.1f' if ratio < 9.95 else '.0f'}}x"


def format_mean(mean: float, error: float = math.nan) -> str:
    """A mean, with its standard error where there is one."""
    if math.isnan(mean):
        return "-"
    digits = ".2f" if abs(mean) < 9.995 else ".1f" if abs(mean) < 1e4 else ".3g"
    if 0 < abs(mean) < 0.005:
        digits = ".1e"
    return f"{mean:{digits}}" + ("" if math.isnan(error) else f" ± {error:{digits}}")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str], most: int | None = None) -> str:
    if most and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
