"""An author's choice of solvers, problems and names, made before any statistic is taken."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from benchmark_lasso.report.files import ResultsFile
from benchmark_lasso.report.names import count, listing, problem_labels, split_name

_PROBLEM = ["dataset", "objective"]


@dataclass(frozen=True)
class Selection:
    """A solver is named in full, or without its parameters to mean all of its variants."""

    solvers: Sequence[str] = ()
    problems: Sequence[str] = ()  # each holds words that must all occur in a problem's name
    renames: Sequence[tuple[str, str]] = ()
    side_by_side: Sequence[str] = ()  # solvers whose results are kept apart, file by file


def file_names(paths: Sequence[Path]) -> list[str]:
    """Names that tell the files apart: their own, or else their folders', or else numbers."""
    for names in ([path.stem for path in paths], [path.resolve().parent.name for path in paths]):
        if len(set(names)) == len(paths):
            return names
    return [f"file {number}" for number, _ in enumerate(paths, 1)]


def select(
    files: Sequence[ResultsFile], labels: Sequence[str], selection: Selection
) -> tuple[list[ResultsFile], list[str]]:
    """The narrowed files, and notes on what they leave out, since that can flatter a solver."""
    if selection.side_by_side and len(files) < 2:
        raise ValueError("--side-by-side needs two results files or more")
    doubled = _solvers_named(selection.side_by_side, _solvers(files))
    solvers, problems = _solvers(files), _problems(files)
    kept_solvers = _solvers_named(selection.solvers, solvers) or set(solvers)
    kept_problems = _problems_named(selection.problems, problems) or set(problems)
    files = [_narrowed(file, kept_solvers, kept_problems) for file in files]
    if not _solvers(files) and solvers:
        raise ValueError("None of the chosen solvers met any of the chosen problems")
    files = [
        _renamed(file, {solver: f"{solver} ({label})" for solver in doubled})
        for file, label in zip(files, labels, strict=True)
    ]
    new_names = _new_names(selection.renames, _solvers(files))
    notes = []
    if left_out := [solver for solver in solvers if solver not in kept_solvers]:
        notes.append(f"Left out of this report by choice: {listing(left_out)}.")
    if len(kept_problems) < len(problems):
        chosen = f"{len(kept_problems)} of the {count(len(problems), 'problem')}"
        notes.append(f"This report shows {chosen} that were run, by choice.")
    return [_renamed(file, new_names) for file in files], notes


def _frames(files: Iterable[ResultsFile]) -> list[pd.DataFrame]:
    return [frame for file in files for frame in (file.points, file.status)]


def _solvers(files: Iterable[ResultsFile]) -> list[str]:
    return sorted({solver for frame in _frames(files) for solver in frame["solver"].unique()})


def _problems(files: Iterable[ResultsFile]) -> list[tuple[str, str]]:
    distinct = (frame[_PROBLEM].drop_duplicates().to_numpy() for frame in _frames(files))
    return sorted({tuple(problem) for problems in distinct for problem in problems})


def _solvers_named(wanted: Iterable[str], solvers: Sequence[str]) -> set[str]:
    named = set()
    for name in wanted:
        found = {solver for solver in solvers if name in (solver, split_name(solver)[0])}
        if not found:
            raise ValueError(f"No solver is named {name!r}. These results hold {listing(solvers)}")
        named |= found
    return named


def _problems_named(
    wanted: Iterable[str], problems: Sequence[tuple[str, str]]
) -> set[tuple[str, str]]:
    labels = problem_labels(problems)
    texts = [unquote(" ".join([*p, label])) for p, label in zip(problems, labels, strict=True)]
    named = set()
    for words in wanted:
        # A number is matched whole, so that n_samples=100 does not bring n_samples=1000.
        patterns = [rf"(?!(?<=[\d.])\d){re.escape(w)}(?!(?<=\d)\.?\d)" for w in words.split()]
        found = {
            problem
            for problem, text in zip(problems, texts, strict=True)
            if all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)
        }
        if not found:
            raise ValueError(f"No problem's name holds {words!r}. One is {labels[0]!r}")
        named |= found
    return named


def _new_names(renames: Iterable[tuple[str, str]], solvers: Sequence[str]) -> dict[str, str]:
    new_names = {solver: solver for solver in solvers}
    for old, new in renames:
        if not new.strip():
            raise ValueError(f"The new name of {old} is empty")
        found = _solvers_named([old], solvers)
        for solver in found:  # several variants keep the parameters that tell them apart
            new_names[solver] = new + (solver.removeprefix(old) if len(found) > 1 else "")
    names = pd.Index(new_names.values())
    if names.has_duplicates:
        raise ValueError(f"Two solvers would both be named {names[names.duplicated()][0]!r}")
    return new_names


def _narrowed(file: ResultsFile, solvers: set[str], problems: set[tuple[str, str]]) -> ResultsFile:
    points, status = (
        frame[frame["solver"].isin(solvers) & frame.set_index(_PROBLEM).index.isin(problems)]
        for frame in _frames([file])
    )
    return replace(file, points=points, status=status)


def _renamed(file: ResultsFile, new_names: dict[str, str]) -> ResultsFile:
    changed = {old: new for old, new in new_names.items() if old != new}
    points, status = (frame.replace({"solver": changed}) for frame in _frames([file]))
    return replace(file, points=points, status=status)
