"""Suites, which are benchopt config files, and what the options of a run change in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from benchopt.utils.parametrized_name_mixin import _extract_options

from benchmark_lasso.runs.plugins import Selector, split_file_selector

OBJECTIVE = "Sparse regression"
DEFAULT_SUITE = "quick"
LONGEST_TIMEOUT = 365 * 86400


@dataclass(frozen=True)
class Suite:
    """The keys of a benchopt config file that say what to run, with benchopt's defaults."""

    dataset: Sequence[Selector] = ("all",)
    objective: Sequence[Selector] = (OBJECTIVE,)
    solver: Sequence[Selector] = ("all",)
    n_repetitions: int = 1
    max_runs: int = 100
    timeout: float = 100.0
    seed: int = 0

    def __post_init__(self) -> None:
        for key, least in [("n_repetitions", 1), ("max_runs", 1), ("seed", 0)]:
            value = getattr(self, key)
            if not isinstance(value, int) or value < least:
                raise ValueError(f"{key} must be a whole number, at least {least}; got {value!r}")
        check_timeout(self.timeout)

    def objective_options(self, criterion: str | None = None) -> list[dict[str, Any]]:
        """The parameters of each objective selector, or of those that hold `criterion`."""
        options = [parameters for entry in self.objective for parameters in _options(entry)]
        if criterion is None:
            return options
        held = (entry for entry in options if criterion in _listed(entry.get("criterion", [])))
        return [entry | {"criterion": criterion} for entry in held]

    def covers(self, criteria: Sequence[str]) -> bool:
        return all(self.objective_options(criterion) for criterion in criteria)

    def with_criteria(self, criteria: Sequence[str]) -> Suite:
        """Keep these criteria. One that the suite lacks brings in every solver."""
        options = [
            entry
            for criterion in criteria
            for entry in self.objective_options(criterion) or [{"criterion": criterion}]
        ]
        solver = self.solver if self.covers(criteria) else ("all",)
        return replace(self, objective=[{OBJECTIVE: entry} for entry in options], solver=solver)

    def with_regs(self, regs: Sequence[float]) -> Suite:
        for reg in regs:
            if not 0 <= reg < math.inf:
                raise ValueError(f"reg must be finite and not negative; got {reg}")
        options = [entry | {"reg": list(regs)} for entry in self.objective_options()]
        return replace(self, objective=[{OBJECTIVE: entry} for entry in options])

    def with_solvers(self, selectors: Sequence[str]) -> Suite:
        """Names choose the field. Files alone join the suite's field, to have rivals."""
        only_files = all(map(split_file_selector, selectors))
        return replace(self, solver=[*(self.solver if only_files else ()), *selectors])


def check_timeout(timeout: Any) -> None:
    if not isinstance(timeout, int | float) or not 0 < timeout <= LONGEST_TIMEOUT:
        raise ValueError(
            f"timeout must be a number of seconds, above 0 and at most a year; got {timeout!r}"
        )


def shipped_suites() -> dict[str, Path]:
    folder = files("benchmark_lasso.cli") / "suites"
    return dict(sorted((Path(file.name).stem, Path(str(file))) for file in folder.iterdir()))


def read_suite(name_or_file: str) -> Suite:
    shipped = shipped_suites()
    path = shipped.get(name_or_file, Path(name_or_file))
    if not path.is_file():
        raise ValueError(
            f"{name_or_file!r} is neither a file nor one of the suites: {', '.join(shipped)}"
        )
    config = {str(key).replace("-", "_"): value for key, value in read_mapping(path).items()}
    if unknown := config.keys() - Suite.__dataclass_fields__:
        known = ", ".join(Suite.__dataclass_fields__).replace("_", "-")
        raise ValueError(f"{path.name}: cannot use {', '.join(sorted(unknown))}; use {known}")
    for key in config.keys() & {"dataset", "objective", "solver"}:
        config[key] = _listed(config[key])
        if not config[key] or not all(map(_is_selector, config[key])):
            raise ValueError(f"{path.name}: {key} must list names, or `name: {{parameters}}`")
    return Suite(**config)


def default_suite(criteria: Sequence[str]) -> str:
    """The quick suite, unless the criteria have a suite of their own."""
    covering = {
        name: suite for name in shipped_suites() if (suite := read_suite(name)).covers(criteria)
    }
    own = (
        name
        for name, suite in covering.items()
        if suite.with_criteria(criteria).objective_options() == suite.objective_options()
    )
    return DEFAULT_SUITE if DEFAULT_SUITE in covering else next(own, DEFAULT_SUITE)


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = yaml.safe_load(file)
    except yaml.YAMLError as error:
        raise ValueError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise ValueError(f"{path.name} must hold `key: value` lines")
    return content


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_selector(entry: Any) -> bool:
    if isinstance(entry, dict):
        return all(isinstance(options, dict | list) for options in entry.values())
    return isinstance(entry, str)


def _options(selector: Selector) -> list[dict[str, Any]]:
    return [_extract_options(selector)[2]] if isinstance(selector, str) else [*selector.values()]
