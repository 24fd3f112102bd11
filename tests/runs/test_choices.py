"""Suites, options, messages and the output folder, with no solver run."""

import subprocess
import sys

import pytest
import yaml
from benchopt.benchmark import Benchmark, _list_parametrized_classes
from benchopt.cli.main import run as benchopt_run
from click.testing import CliRunner

from benchmark_lasso.cli import main
from benchmark_lasso.runs.folder import claim
from benchmark_lasso.runs.plugins import benchmark_folder
from benchmark_lasso.runs.status import Outcome, Status, most_at_once, summarise
from benchmark_lasso.runs.suites import default_suite, read_suite, shipped_suites

ROW = dict(dataset="d", objective="o", solver="s", status="converged", detail="")


@pytest.mark.parametrize("name", shipped_suites())
def test_a_suite_is_an_offline_benchopt_config(name):
    config = yaml.safe_load(shipped_suites()[name].read_text())
    assert {key.replace("-", "_") for key in config} <= {p.name for p in benchopt_run.params}
    benchmark = Benchmark(benchmark_folder(), no_cache=True)
    for selected in [
        datasets := benchmark.check_dataset_patterns(config["dataset"]),
        benchmark.check_objective_filters(config["objective"]),
        benchmark.check_solver_patterns(config.get("solver")),
    ]:
        assert list(_list_parametrized_classes(*selected))
    if name not in ("reference", "literature"):
        assert {dataset.name for dataset, _ in datasets} <= {"simulated", "bundled", "adversarial"}
    assert read_suite(name).n_repetitions == config["n-repetitions"]
    assert name in CliRunner().invoke(main, ["run", "--help"]).output


def test_help_loads_no_numerical_library():
    code = (
        "import sys, benchmark_lasso.cli; print({'numpy', 'benchopt', 'pandas'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("criteria", "suite"),
    [
        ([], "quick"),
        (["dantzig"], "quick"),
        (["lasso_path"], "path"),
        (["sqrt_lasso"], "sqrt"),
        (["constrained_lasso"], "constrained"),
        (["ridge"], "ridge"),
        (["recovery"], "recovery"),
        (["ridge", "lasso"], "quick"),
    ],
)
def test_a_criterion_brings_its_own_suite(criteria, suite):
    assert default_suite(criteria) == suite


def test_options_change_a_suite():
    quick = read_suite("quick")
    assert quick.with_criteria(["lasso"]).with_regs([0.3]).objective_options() == [
        {"criterion": "lasso", "reg": [0.3]}
    ]
    assert quick.with_criteria(["lasso"]).solver == quick.solver
    assert quick.with_criteria(["lasso", "ridge"]).solver == ("all",)
    assert quick.with_solvers(["a.py[x=1]"]).solver == [*quick.solver, "a.py[x=1]"]
    assert quick.with_solvers(["a.py", "celer"]).solver == ["a.py", "celer"]


@pytest.mark.parametrize(
    ("arguments", "file_text", "words"),
    [
        (["--suite", "qick"], "", "quick"),
        (["--criterion", "laso"], "", "Unknown criterion 'laso'"),
        (["--reg", "-1"], "", "reg must be"),
        (["--reg", "nan"], "", "reg must be"),
        (["--timeout", "0"], "", "timeout must be"),
        (["--timeout", "inf"], "", "timeout must be"),
        (["--target", "y"], "", "--target needs --data"),
        (["--plant", "3"], "", "--plant needs --data"),
        (["--data", "a.csv", "--target", "price"], "", "price"),
        (["--rivals", "best"], "", "No results are published for the suite 'quick'"),
        (["--rivals", "bets"], "", "--rivals takes `best` or a results file"),
        (["--solver", "celr"], "", "celer"),
        (["--solver", "absent.py"], "", "no solver file absent.py"),
        (["--solver", "fista[step=1]"], "", "Unknown parameter 'step'"),
        (["--suite", "a.yml"], "solvers: [celer]", "cannot use solvers"),
        (["--suite", "a.yml"], "solver: [celer", "not valid YAML"),
        (["--suite", "a.yml"], "solver:\n  - celer:", "solver must list names"),
        (["--suite", "a.yml"], "n-repetitions: 0", "n_repetitions must be"),
        (["--suite", "a.yml"], "", "key: value"),
        (["--parallel-config", "a.yml"], "backend: spark", "loky, dask, submitit"),
    ],
)
def test_bad_input_is_named_and_nothing_is_touched(desk, monkeypatch, arguments, file_text, words):
    monkeypatch.chdir(desk.path)
    desk.write("a.yml", file_text)
    desk.write("a.csv", "x,y\n1,2\n3,5\n")
    desk.out.mkdir()
    earlier = desk.write("out/results.parquet", "earlier")
    result = CliRunner().invoke(main, ["run", *arguments, "--out", "out"])
    assert (result.exit_code, type(result.exception)) == (1, SystemExit)
    assert words in result.output
    assert list(desk.out.iterdir()) == [earlier]


def test_earlier_results_are_moved_aside_unless_they_are_the_same(tmp_path):
    with claim(tmp_path) as folder:
        archives = [folder.write_results([{"time": t}], [ROW], "", 1) for t in (1.0, 1.0, 2.0, 3.0)]
    assert archives[:2] == [None, None]
    assert len({(path / "results.parquet").read_bytes() for path in [*archives[2:], tmp_path]}) == 3


def test_a_folder_in_other_use_is_refused(tmp_path):
    with claim(tmp_path), pytest.raises(ValueError, match="Another run"), claim(tmp_path):
        pass
    (tmp_path / "figures").mkdir()
    with pytest.raises(ValueError, match="figures is not from a run"), claim(tmp_path):
        pass


def test_a_stored_curve_that_was_cut_short_is_timed_again(tmp_path):
    outcome = Outcome(Status.STALLED, "why", [{"time": 0.1 + 0.2, "gap": float("inf")}])
    with claim(tmp_path) as folder:
        assert folder.keep("key", outcome) == folder.recall("key") == outcome
        (tmp_path / ".curves" / "key.json").write_text('{"status": "conv')
        assert folder.recall("key") is None


def test_the_worst_repetition_decides():
    good, bad = Outcome(Status.CONVERGED, points=[{}]), Outcome(Status.FAILED, "boom")
    assert summarise([good, good], 2) == ("converged", "")
    assert summarise([good], 2) == ("converged", "1 of 2 repetitions")
    assert summarise([good, bad, good], 3) == ("failed", "boom; 1 of 3 repetitions")


def test_only_curves_that_overlap_on_one_machine_share_it():
    def at(host, started, ended):
        return Outcome(Status.CONVERGED, points=[{}], host=host, started=started, ended=ended)

    assert most_at_once([at("a", 0, 1), at("a", 1, 2), at("b", 0, 2)]) == 1
    assert most_at_once([at("a", 0, 3), at("a", 1, 2), at("b", 0, 2)]) == 2
