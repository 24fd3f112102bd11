"""Suites, which are benchopt config files, and what the options of a run change in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from benchmark_lasso.plugin.benchopt_hooks import selector_parameters
from benchmark_lasso.runs.plugins import Selector, single_selectors, split_file_selector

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
    threads: Sequence[int] = ()  # not benchopt's. With none, the environment decides

    def __post_init__(self) -> None:
        for key, least in [("n_repetitions", 1), ("max_runs", 1), ("seed", 0)]:
            value = getattr(self, key)
            if not isinstance(value, int) or value < least:
                raise ValueError(f"{key} must be a whole number, at least {least}; got {value!r}")
        check_timeout(self.timeout)
        for count in self.threads:
            if not isinstance(count, int) or count < 1:
                raise ValueError(f"threads must be whole numbers, at least 1; got {count!r}")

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
        return self.with_parameters(reg=list(regs))

    def with_parameters(self, **parameters: Any) -> Suite:
        options = [entry | parameters for entry in self.objective_options()]
        return replace(self, objective=[{OBJECTIVE: entry} for entry in options])

    def with_solvers(self, selectors: Sequence[str], join: bool = False) -> Suite:
        """Names choose the field. Files alone join the suite's field, to have rivals."""
        join = join or all(map(split_file_selector, selectors))
        field = [selector for selector in self.solver if join and selector not in selectors]
        return replace(self, solver=[*field, *selectors])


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
        parts = (part for selector in config[key] for part in single_selectors(selector))
        config[key] = [_beside(path, part) for part in parts]
    config["threads"] = _listed(config.get("threads", []))
    return Suite(**config)


def _beside(suite: Path, selector: Selector) -> Selector:
    """With its paths taken from the suite's folder, unless they are only found from here."""

    def located(path: Any) -> Any:
        if isinstance(path, list):
            return [located(one) for one in path]
        if isinstance(path, str) and (suite.parent / path).exists():
            return str(suite.parent / path)
        return path

    if isinstance(selector, str):
        name, bracket, options = selector.partition("[")
        if name != "file" or not bracket:
            return located(name) + bracket + options if name.endswith(".py") else selector
        selector = {name: selector_parameters(selector)}
    ((name, options),) = selector.items()
    if name == "file" and "path" in options:
        options = options | {"path": located(options["path"])}
    return {located(name) if name.endswith(".py") else name: options}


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
        return all(
            isinstance(name, str) and isinstance(options, dict | list)
            for name, options in entry.items()
        )
    return isinstance(entry, str)


def _options(selector: Selector) -> list[dict[str, Any]]:
    return [selector_parameters(selector)] if isinstance(selector, str) else [*selector.values()]
