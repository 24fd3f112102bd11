"""The `file` dataset through plain benchopt, and `describe` through the command line."""

import os
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

from benchmark_lasso.cli import main

ODD = """<script>alert("é")< = 'b' [1]"""


def write_table(path, target="y", seed=0, **options):
    values = np.random.default_rng(seed).standard_normal((20, 4)).round(4)
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame(values, columns=["a", "b", "c", target]).to_csv(path, index=False, **options)
    return values


def describe(*arguments):
    return CliRunner().invoke(main, ["describe", *map(str, arguments)], catch_exceptions=False)


def test_describe_gives_the_same_text_for_the_same_table(tmp_path):
    values = write_table(tmp_path / "a.csv")
    write_table(tmp_path / "b.tsv", sep="\t", decimal=",", encoding="utf-8-sig")
    text = describe(tmp_path / "a.csv", "--target", "y").output
    X, y = values[:, :3], values[:, 3]
    lambda_max = 20 * y.std() * np.abs(np.corrcoef(X.T, y)[3, :3]).max()
    assert "20 rows x 3 features" in text
    assert f" {lambda_max:.6g} (with an intercept" in text
    assert "coherence" in text
    assert describe(tmp_path / "b.tsv", "--target", "Y").output == text


def test_describe_takes_the_options(tmp_path):
    write_table(tmp_path / "a.csv")
    options = ["--target", "y", "--exclude", "a", "--exclude", "c", "--no-standardize"]
    text = describe(tmp_path / "a.csv", *options).output
    assert "a (excluded), c (excluded)" in text
    assert "as given" in text


@pytest.mark.parametrize(
    ("name", "message"), [("a.csv", "The columns are: a, b, c, y"), ("b.csv", "no such file")]
)
def test_describe_explains_a_mistake(tmp_path, name, message):
    write_table(tmp_path / "a.csv")
    result = describe(tmp_path / name)
    assert result.exit_code == 1
    assert message in result.output


def test_a_refusal_ends_with_a_command_that_works(tmp_path):
    path = tmp_path / "my folder" / "a.csv"
    path.parent.mkdir()
    rows = [f"{2000 + i};2024-01-{i + 1:02};{i % 5 or ''};é;{i % 3}" for i in range(12)]
    path.write_text("\n".join(["year;day of visit;dose;site;y", *rows]), encoding="cp1252")
    refusal = describe(path, "--target", "y", "--no-standardize", "--exclude", "site").output
    for problem in "not utf-8", "'year'", "'day of visit' holds dates", "'dose' lacks":
        assert problem in refusal
    program, command, *arguments = shlex.split(refusal.splitlines()[-1])
    assert (program, command) == ("benchmark-lasso", "describe")
    text = describe(*arguments).output
    assert "12 rows x 2 features" in text
    assert "as given" in text


def test_published_notes_hold_no_cell(tmp_path, dataset):
    (tmp_path / "a.csv").write_text(
        "id,site,x,y\n71,oslo,0.77,1\n75,rome,,2\n78,,0.79,4\n79,oslo,0.7,"
    )
    data = dataset("file", path=tmp_path / "a.csv", target="y", impute=True)
    data.get_data()
    assert data.notes == {
        "rows dropped": "1 of 4, for missing or non-numeric values (y: 1)",
        "columns left out": "id (an identifier)",
        "imputed": "site: 1, x: 1",
    }


def test_a_file_edited_during_a_run_is_not_taken_for_the_one_named(tmp_path, dataset):
    write_table(tmp_path / "a.csv")
    named = dataset("file", path=tmp_path / "a.csv", target="y")
    sent = pickle.dumps(named)
    write_table(tmp_path / "a.csv", seed=1)
    for copy in named, pickle.loads(sent):
        with pytest.raises(ValueError, match="was changed during the run"):
            copy.get_data()


def test_a_truth_can_be_planted_in_a_table_with_no_target(tmp_path, dataset):
    write_table(tmp_path / "a.csv")
    truth = dataset("file", path=tmp_path / "a.csv", plant=2).get_data()["truth"]
    assert (truth["coef"].size, np.count_nonzero(truth["coef"])) == (4, 2)


def test_a_worker_finds_a_file_whose_name_hides_its_path(tmp_path, dataset, monkeypatch):
    values = write_table(tmp_path / "one" / "a.csv")
    write_table(tmp_path / "two" / "a.csv", seed=1)
    monkeypatch.chdir(tmp_path)
    one, two = (dataset("file", path=f"{folder}/a.csv", target="y") for folder in ("one", "two"))
    monkeypatch.chdir(tmp_path / "two")
    copy = pickle.loads(pickle.dumps(one))
    assert str(copy) == str(one) != str(two)
    assert copy.get_data()["y"].tolist() == values[:, 3].tolist()


def test_plain_benchopt_skips_hides_paths_and_sees_a_changed_file(tmp_path, plugin_folder):
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    for name in "objective.py", "datasets", "solvers":
        (workspace / name).symlink_to(plugin_folder / name)
    table = tmp_path / "private folder" / f"{ODD}.csv"
    config = dict(
        dataset=["file", "libsvm", "openml", {"file": {"path": str(table), "target": ODD}}],
        objective=["Sparse regression[criterion=lasso,reg=0.1]"],
        solver=["sklearn"],
    )
    (tmp_path / "run.yml").write_text(yaml.safe_dump(config))

    def run(seed, *options):
        values = write_table(table, target=ODD, seed=seed)
        os.utime(table, (0, 0))
        command = [Path(sys.executable).with_name("benchopt"), "run", workspace, "--no-display"]
        command += ["--config", tmp_path / "run.yml", "--output", f"seed{seed}", *options]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "needs a file" in done.stdout
        assert "downloads only when asked" in done.stdout
        results = pd.read_parquet(workspace / "outputs" / f"seed{seed}.parquet")
        at_zero = 10 * values[:, 3].var()
        assert 0.5 * at_zero < results["objective_value"].min() < at_zero
        return results

    first, second = run(0), run(1, "--no-plot")
    assert first["objective_value"].min() != second["objective_value"].min()
    pages = [page.read_text() for page in workspace.glob("outputs/*.html")]
    assert pages
    for published in first.to_csv(), *pages:
        assert "private folder" not in published
        assert str(tmp_path) not in published
        assert "<script>alert" not in published
