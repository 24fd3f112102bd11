import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

from benchmark_lasso.cli import main
from benchmark_lasso.recovery.studies import STUDIES, load_study

QUICK_TRIALS = {
    "candes-tao": 30,
    "zhao-yu": 40,
    "leng-lin-wahba": 15,
    "zhang-huang": 10,
    "fan-lv": 2,
    "meinshausen-buhlmann": 3,
    "multiple-testing": 4,
    "forking-paths": 3000,
}


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_shows_its_finding(name):
    study = load_study(name)
    table = study.measure(QUICK_TRIALS[name], np.random.default_rng(0))
    finding = study.conclude(table)
    assert finding.shown, str(finding)
    figure = Figure()
    study.draw(table, figure)
    assert figure.axes and all(axes.has_data() for axes in figure.axes)


def test_a_finding_that_fails_is_called_so():
    study = load_study("multiple-testing")
    table = pd.DataFrame(dict(procedure=[study.NAIVE, study.DEFAULT], error_rate=[1, 0.2]))
    assert str(study.conclude(table.assign(trials=1000))).startswith("NOT shown")


def test_the_command_prints_the_finding_and_writes_the_figure(tmp_path):
    out = tmp_path / "new folder"
    result = CliRunner().invoke(main, ["study", "candes-tao", "--trials", "5", "--out", str(out)])
    assert result.exit_code == 0, result.output
    assert "3.33 sigma" in result.output and "2.43" in result.output
    assert (out / "candes-tao.png").read_bytes().startswith(b"\x89PNG")
    assert len(pd.read_csv(out / "candes-tao.csv")) == 5
