"""What an author takes from a report: chosen solvers, sweeps, versions, figures and LaTeX."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmark_lasso.cli.report import report
from benchmark_lasso.report.csv_tables import csv_tables
from benchmark_lasso.report.figures import figures
from benchmark_lasso.report.latex import tabular
from benchmark_lasso.report.names import styles
from benchmark_lasso.report.panels import Sheet
from benchmark_lasso.report.selection import Selection
from benchmark_lasso.report.verdicts import verdict


@pytest.fixture
def sized(sim):
    return [
        row
        for n in (100, 1000, 10000)
        for solver in ("a", "b[start=cold]", "b[start=path]")
        for row in sim.curves(solver, n * 1e-4, f"sim[n_samples={n}]", noise=0)
    ]


def test_the_command_chooses_renames_and_sizes(sim, sized, tmp_path):
    options = "--solver b --problem n_samples=100 --rename b Ours --figure-size 4 3 --out"
    done = CliRunner().invoke(report, [str(sim.save(sized)), *options.split(), str(tmp_path)])
    problems = pd.read_csv(tmp_path / "problems.csv")
    assert set(problems["solver"]) == {"Ours[start=cold]", "Ours[start=path]"}
    assert set(problems["dataset"]) == {"sim[n_samples=100]"}
    assert b"/MediaBox [ 0 0 288 216 ]" in (tmp_path / "figures/lasso-curves.pdf").read_bytes()
    for note in ("Left out of this report by choice: a.", "shows 1 of the 3 problems"):
        assert note in done.output
        assert note in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (dict(solvers=["c"]), r"No solver is named 'c'.*a, b\["),
        (dict(problems=["sim 10"]), "No problem's name holds 'sim 10'"),
        (dict(renames=[("b[start=cold]", "a")]), "both be named 'a'"),
        (dict(side_by_side=["a"]), "two results files"),
    ],
)
def test_a_wrong_choice_is_refused(sized, analysed, choice, message):
    with pytest.raises(ValueError, match=message):
        analysed(sized, selection=Selection(**choice))


def test_two_versions_side_by_side_show_a_slow_down(sim, analysed):
    before = sim.save(sim.curves("mine", 1, noise=0) + sim.curves("peer", 9), "before.parquet")
    after = sim.save(sim.curves("mine", 3, noise=0, date="2026-02-01"), "after.parquet")
    board = analysed(before, after, selection=Selection(side_by_side=["mine"])).speed[0]
    assert list(board.headline.table["solver"]) == ["mine (before)", "mine (after)", "peer"]
    assert verdict(board.headline).startswith("mine (before) is fastest: 3.0x ahead")


def test_sizes_penalties_and_threads_are_swept(sim, sized, analysed):
    name = "sim[n_samples=100]"
    rows = sim.curves("a", 0.5, name, reg=0.01, noise=0)
    rows += sim.curves("a", 0.004, name, threads=4, noise=0)
    rows += sim.curves("a", 7, name, threads=2, cpu="Other") + sim.curves("b", 7, "other", reg=0.5)
    analysis = analysed(sized + rows)
    found = {
        sweep.parameter: (sweep.values, list(sweep.series(analysis.speed, 1e-6, "time")["a"]))
        for sweep in analysis.sweeps
    }
    assert found == {
        "n_samples": ([100, 1000, 10000], pytest.approx([0.01, 0.1, 1])),
        "reg": ([0.01, 0.1], pytest.approx([0.5, 0.01])),
        "threads": ([1, 4], pytest.approx([0.01, 0.004])),
    }


def test_problems_have_spreads_counts_and_costs(sim, analysed):
    rows = sim.curves("a", 0.01, noise=0.3, load=2)
    times = sorted(row["time"] for row in rows if row["stop_val"] == 2)
    row = csv_tables(analysed(rows))["problems.csv"].iloc[1]
    assert list(row[["time_min", "time_q1", "time", "time_q3", "time_max"]]) == pytest.approx(times)
    assert list(row[["repetitions", "reached", "busy", "threads"]]) == [5, 5, 5, 1]
    assert list(row[["cpu_time", "peak_memory"]]) == pytest.approx([times[2] / 2, 1e7])


def test_figures_hold_every_problem_and_their_ticks_do_not_collide(sim, analysed):
    rows = []
    for number in range(14):
        rows += sim.curves("a", 1e-5, f"d{number}") + sim.curves(
            "b", 4.0**number / 1e5, f"d{number}"
        )
    analysis = analysed(rows)
    pages = dict(figures(analysis, Sheet(analysis.styles)))["lasso-curves"]
    panels = [axes for page in pages for axes in page.axes]
    assert [axes.get_title() for axes in panels] == analysis.speed[0].field.labels
    for axes in panels:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert len(boxes) >= 2
        assert not any(left.overlaps(right) for left, right in pairwise(boxes))


def test_no_two_solvers_share_a_colour():
    assert len({style.colour for style in styles(map(str, range(100))).values()}) == 100


def test_latex_keeps_names_as_text():
    cells = pd.DataFrame({"solver": ["[a_b]\n\\input{x} 5% & $"], "time": ["<3 µs†"]})
    assert tabular(cells, ["two\nlines"], bold=np.array([[False, True]])).splitlines() == [
        "% two lines",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"solver & time \\",
        r"\midrule",
        r"{[}a\_b] \textbackslash{}input\{x\} 5\% \& \$ & \textbf{$<$3 $\mu$s$^\dagger$} \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_latex_times_mark_the_fastest(mixed_report):
    table = (mixed_report["out"] / "latex/lasso-1e-6-times.tex").read_text()
    assert re.search(r"digits reg=0.01 & [\d.]+ ms & \\textbf{[\d.]+ ms}", table)
    assert "recalls" not in table
