from pathlib import Path

import pandas as pd
import pytest

from benchmark_lasso.report.build import write_report
from benchmark_lasso.report.names import problem_labels, without_folders
from benchmark_lasso.report.page import render_page

LATER = "2026-02-01"


def times(analysis):
    return dict(analysis.speed[0].headline.table[["solver", "time"]].to_numpy())


def noted(analysis, text):
    return any(text in note for note in analysis.notes)


def stored(version):
    """Never regenerate these files: they stand for the results that users have stored."""
    return Path(__file__).with_name(f"format_{version}.parquet")


def test_format_1_opens_whole_in_every_release(tmp_path):
    write_report([stored(1)], tmp_path)
    board = pd.read_csv(tmp_path / "leaderboard.csv")
    assert set(board["criterion"]) == {"lasso", "dantzig", "recovery"}
    lasso = board.query("criterion == 'lasso' and accuracy == 1e-6").set_index("solver")
    assert dict(lasso["solved"]) == {"sklearn": 1, "lars": 1, "omp": 0}
    assert list(lasso["time"][:2]) == pytest.approx([416e-6, 1.05e-3], rel=5e-3)
    assert {"converged", "stalled", "skipped"} == set(pd.read_csv(tmp_path / "status.csv").status)
    assert "24 GiB" in (tmp_path / "index.html").read_text()


def test_format_2_opens_whole_in_every_release(analysed):
    analysis = analysed(stored(2))
    assert [b.field.title for b in analysis.speed] == ["lasso (1 thread)", "lasso (2 threads)"]
    table = analysis.speed[0].headline.table.set_index("solver")
    assert dict(table["standing"][2:]) == {"omp": "not reached", "recalls": "unranked"}
    assert list(table.loc["lars", ["time", "cpu_time"]]) == pytest.approx([1.51e-3, 1.55e-3], 5e-3)
    status = analysis.results.status
    assert len(status) == 24
    assert list(status.query("solver == 'absent'")["setup"]) == [1, 1, 2, 2]
    assert [sweep.parameter for sweep in analysis.sweeps] == ["threads"]
    assert not {"cpu_time", "busy"} & {*analysis.recovery[0].metrics}
    page = render_page(analysis, [])
    for fact in ("was 20 s for each call", "imputed: c: 1", "id (an identifier)"):
        assert fact in page


def test_the_two_formats_are_never_pooled_even_in_one_file(sim, analysed):
    rows = sim.curves("a", 1, format_version=1) + sim.curves("b", 1, format_version=1)
    analysis = analysed(rows + sim.curves("a", 5, date=LATER))
    boards = {board.field.title: board.field.solvers for board in analysis.speed}
    assert boards == {"lasso (format 1)": ["a", "b"], "lasso (format 2)": ["a"]}
    assert noted(analysis, "earlier rules")


def test_a_status_stays_with_its_thread_count(sim, analysed):
    status = [sim.status("b", "crashed", threads=2), sim.status("a", "crashed", threads=8)]
    rows = sim.curves("a", 1) + sim.curves("b", 1) + sim.curves("a", 1, threads=2)
    boards = analysed(rows, status=status).speed
    assert [list(board.field.status[0]) for board in boards] == [
        ["converged", "converged"],
        ["converged", "crashed"],
    ]


def test_plain_results_get_inferred_statuses(sim, analysed):
    rows = sim.curves("good", 1) + sim.curves("good", 1, "b") + sim.curves("poor", 1, levels=[0.1])
    analysis = analysed(rows + sim.curves("poor", 1, "c", levels=[float("nan")]))
    status = analysis.results.status.set_index(["solver", "dataset"])
    assert dict(status["status"]) == {
        ("good", "a"): "converged",
        ("good", "b"): "converged",
        ("poor", "a"): "stalled",
        ("poor", "b"): "not recorded",
        ("good", "c"): "not recorded",
        ("poor", "c"): "stalled",
    }
    assert "inferred" in status.loc[("poor", "a"), "detail"]
    assert noted(analysis, "plain benchopt run")


def test_results_saved_as_csv_read_the_same(sim, analysed, tmp_path):
    rows = sim.curves("a", 1)
    pd.DataFrame(rows).to_csv(tmp_path / "results.csv", index=False)
    assert times(analysed(tmp_path / "results.csv")) == pytest.approx(times(analysed(rows)))


def test_a_rerun_replaces_the_whole_result_in_any_order(sim, analysed):
    old = sim.save(sim.curves("a", 1) + sim.curves("b", 2, noise=0), "old.parquet")
    new = sim.save(sim.curves("a", 1, repetitions=2, levels=[1, 0.1], date=LATER), "new.parquet")
    for analysis in (analysed(old, new), analysed(new, old)):
        assert len(analysis.results.points.query("solver == 'a'")) == 4
        assert times(analysis)["b"] == pytest.approx(2)
        assert noted(analysis, "newest run is kept whole")


def test_a_file_given_twice_adds_no_repetitions(sim, analysed):
    path = sim.save(sim.curves("a", 1, repetitions=1))
    assert len(analysed(path, path).results.points) == 4


def test_the_old_tail_that_benchopt_merge_leaves_is_dropped(sim, analysed):
    tail = [row for row in sim.curves("a", 1) if row["stop_val"] > 1]
    analysis = analysed(sim.curves("a", 1, levels=[1, 0.1], date=LATER) + tail)
    assert list(analysis.speed[0].headline.table["solved"]) == [0]


def test_curves_dated_one_by_one_are_all_kept(sim, analysed):
    rows = [row | {"run_date": f"2026-01-0{row['idx_rep'] + 1}"} for row in sim.curves("a", 1)]
    assert analysed(rows).speed[0].field.repetitions == 5


def test_a_later_missing_install_erases_nothing(sim, analysed):
    old = sim.save(sim.curves("a", 1), "old.parquet")
    new = sim.save(sim.curves("b", 1, date=LATER), status=[sim.status("a", "not installed")])
    assert set(times(analysed(old, new))) == {"a", "b"}


@pytest.mark.parametrize(
    "difference", [{"machine": "m2"}, {"threads": 4}, {"cpu": "Other"}, {"format_version": 1}]
)
def test_other_setups_are_never_compared(sim, analysed, difference):
    here = sim.save(sim.curves("a", 1), "here.parquet")
    there = sim.save(sim.curves("a", 1, **difference) + sim.curves("b", 9, **difference))
    analysis = analysed(here, there)
    assert sorted(board.field.solvers for board in analysis.speed) == [["a"], ["a", "b"]]
    assert noted(analysis, "never compared") == ("threads" not in difference)


def test_a_cluster_run_says_how_its_timings_were_made(sim, analysed):
    rows = sim.curves("a", 1) + sim.curves("b", 9, machine="m2", packages={"numpy": "2.1.0"})
    analysis = analysed(rows, status=[], workers=2)
    assert len(analysis.speed) == 1
    for text in ("2 different machines", "shared a machine", "different versions of numpy"):
        assert noted(analysis, text)


def test_different_data_under_one_name_are_different_problems(sim, analysed):
    first = sim.save(sim.curves("a", 1, repetitions=2), "first.parquet")
    second = sim.save(sim.curves("b", 9, data_hash="d2", date=LATER))
    analysis = analysed(first, second)
    field = analysis.speed[0].field
    assert field.labels == ["a (data 1) reg=0.1", "a (data 2) reg=0.1"]
    assert field.entered.tolist() == [[True, False], [False, True]]
    assert noted(analysis, "Different data")


def test_a_run_in_which_everything_failed_has_a_report(sim, tmp_path):
    text = write_report([sim.save([], status=[sim.status("a", "crashed")])], tmp_path)
    assert "No solver produced a curve for lasso" in text
    assert list(pd.read_csv(tmp_path / "status.csv")["status"]) == ["crashed"]


def test_a_later_format_is_refused(sim, analysed):
    in_rows = sim.save(sim.curves("a", 1, format_version=3), "rows.parquet")
    in_metadata = sim.save([{"renamed": 1}], status=[], format_version=3)
    for path in (in_rows, in_metadata):
        with pytest.raises(ValueError, match=r"format 3.*upgrade"):
            analysed(path)


def test_other_files_are_refused_by_name(sim, analysed, tmp_path):
    with pytest.raises(ValueError, match=r"other\.parquet is not a results file.*solver_name"):
        analysed(sim.save([{"time": 1.0}], "other.parquet"))
    cut = sim.save(sim.curves("a", 1), "cut.parquet")
    cut.write_bytes(cut.read_bytes()[:500])
    with pytest.raises(ValueError, match=r"cut\.parquet is not a readable"):
        analysed(cut)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("mine[path=/home/ann/My data/x.csv,k=1]", "mine[path=x.csv,k=1]"),
        (r"cannot open 'C:\Users\Ann Lee\x.csv'", "cannot open 'x.csv'"),
        ("--data /home/ann/x.csv --solver mine/s.py", "--data x.csv --solver mine/s.py"),
        ("--data=~/work/x.csv --solver mine/s.py", "--data=x.csv --solver mine/s.py"),
        ("see https://example.org/a/b, 1/2/3 </b>a/b", None),
    ],
)
def test_only_absolute_paths_are_cut(text, public):
    assert without_folders(text) == (public or text)


def test_labels_keep_only_what_tells_problems_apart():
    datasets = ["sim[design=block,n_features=9,n_samples=5,rho=0.6]", "file[path=a%3Db.csv,k=1]"]
    problems = [(d, f"Sparse[criterion=lasso,reg={reg}]") for d in datasets for reg in (0.1, 1)]
    assert problem_labels(problems)[1:3] == ["sim block 5x9 reg=1", "file a=b.csv reg=0.1"]
