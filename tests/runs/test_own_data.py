"""A user's table goes through the real command, and its names stay text."""

import csv
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmark_lasso.runs.plugins import benchmark_folder

TARGET = '=1+1 "prix é" <script>alert(2)</script>'
FILE = """=d'été [1] "x" <script>alert(1)<.csv"""


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((60, 6)), columns=[*"abcde", "id"])
    return frame.assign(**{TARGET: 2 * frame.a - frame.b + rng.standard_normal(60)})


def test_odd_names_stay_text_and_no_path_is_published(desk, table):
    table.to_csv(desk.path / FILE, index=False)
    odd = desk.solver(
        "odd", edits=[('"odd"', f'"odd"\n    parameters = {{"home": ["{desk.path}/x"]}}')]
    )
    reading = ["--target", TARGET, "--exclude", "id", "--no-standardize"]
    field = ["--solver", "fista", "--solver", "fista", "--solver", odd]
    code, output = desk.run(
        "--data", desk.path / FILE, *reading, "--criterion", "lasso", "--reg", "0.2", *field
    )

    assert code == 0, output
    assert "60 rows x 5 features" in output
    status = desk.status()
    assert status.solver.tolist() == [
        "fista[max_iter=10000]",
        "fista[max_iter=10000] #2",
        "odd[home=x]",
    ]
    assert set(status.status) == {"converged"}
    assert set(desk.results().p_obj_reg) == {0.2}
    words = shlex.split(desk.metadata()["command"])
    assert words[words.index("--data") :] == ["--data", FILE, *reading, "--out", "results"]
    desk.assert_nothing_private()
    for file in desk.out.glob("*.csv"):
        with file.open(encoding="utf-8") as lines:
            assert not [cell for row in csv.reader(lines) for cell in row if cell.startswith("=")]

    # benchopt draws its own page from the same file, in a copy of the benchmark's root.
    for name in ["objective.py", "config.yml", "plots"]:
        (desk.path / name).symlink_to(benchmark_folder() / name)
    benchopt = Path(desk.program).with_name("benchopt")
    (desk.path / "outputs").mkdir()
    copy = (desk.out / "results.parquet").rename(desk.path / "outputs" / "results.parquet")
    subprocess.run([benchopt, "plot", desk.path, "-f", copy, "--no-display"], check=True)
    pages = [desk.out / "index.html", *(desk.path / "outputs").glob("*results.html")]
    assert len(pages) == 2
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert "alert(1)" in text
        assert "<script>alert" not in text
        assert str(desk.path) not in text


def test_recovery_plants_a_truth_and_also_holds_rows_out(desk, table):
    table.to_csv(desk.path / "table.csv", index=False)
    data = ["--data", "table.csv", "--target", TARGET]
    code, output = desk.run(
        *data, "--criterion", "recovery", "--solver", "omp-cv", "--repetitions", "3"
    )

    assert code == 0, output
    results = desk.results().set_index("p_dataset_plant")
    assert results.objective_held_out_error[0].notna().sum() == 3
    assert results.objective_estimation_error[3].nunique() == 3  # fresh data each time
