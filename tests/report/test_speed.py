import numpy as np
import pytest

from benchmark_lasso.report.leaderboards import speed_cells
from benchmark_lasso.report.rules import FLOOR, SHIFT
from benchmark_lasso.report.verdicts import verdict


def table(analysis):
    return analysis.speed[0].headline.table.set_index("solver")


def test_time_is_the_shifted_geometric_mean(sim, analysed):
    seconds = {"fast": [2e-5, 1e-3], "slow": [2e-4, 5e-2]}
    rows = [
        row
        for solver, times in seconds.items()
        for dataset, time in zip("ab", times, strict=True)
        for row in sim.curves(solver, time, dataset, noise=0)
    ]
    board = table(analysed(rows))
    fast, slow = (np.sqrt((a + SHIFT) * (b + SHIFT)) for a, b in seconds.values())
    assert list(board["time"]) == pytest.approx([fast - SHIFT, slow - SHIFT])
    assert list(board["slowdown"]) == pytest.approx([1, slow / fast])
    assert list(board["standing"]) == ["best", "behind"]


def test_tens_of_microseconds_are_told_apart_and_single_ones_are_not(sim, analysed):
    apart = table(analysed(sim.curves("a", 3e-5) + sim.curves("b", 9e-5)))
    assert list(apart["standing"]) == ["best", "behind"]
    close = table(analysed(sim.curves("a", 5e-7) + sim.curves("b", 1.5e-6)))
    assert list(close["standing"]) == ["tie", "tie"]


def test_the_same_solver_twice_is_a_tie(sim, analysed):
    rows = [
        row
        for dataset in "abcdef"
        for solver, seconds in (("twin", 0.01), ("twin #2", 0.01), ("slow", 0.05))
        for row in sim.curves(solver, seconds, dataset, noise=0.2)
    ]
    for race in analysed(rows).speed[0].races:
        assert list(race.table["rank"]) == [1, 1, 3]
        assert "tie" in verdict(race)


def test_a_significant_difference_under_the_margin_is_a_tie(sim, analysed):
    rows = [
        row
        for dataset in map(str, range(60))
        for row in sim.curves("a", 0.01, dataset) + sim.curves("b", 0.011, dataset)
    ]
    board = table(analysed(rows))
    assert board.loc["b", "p_holm"] < 0.001
    assert list(board["standing"]) == ["tie", "tie"]


def test_one_repetition_names_no_winner(sim, analysed):
    analysis = analysed(sim.curves("a", 0.01, repetitions=1) + sim.curves("b", 1, repetitions=1))
    assert list(table(analysis)["standing"]) == ["tie", "tie"]
    assert "one repetition" in verdict(analysis.speed[0].headline)


def test_many_sampled_points_bring_no_luck(sim, analysed):
    rows = sim.curves("often", 1, levels=[0.0] * 40) + sim.curves("once", 1, levels=[0.0])
    for row in rows:
        row["time"] = 0.001 if row["stop_val"] == 17 else 0.01
    assert list(table(analysed(rows))["time"]) == pytest.approx([0.01, 0.01])


def test_a_looser_tolerance_is_less_effort_whatever_the_row_order(sim, analysed):
    rows = sim.curves("a", 0.3, noise=0)
    for row in rows:
        row.update(sampling_strategy="Tolerance", stop_val=10.0 ** -row["stop_val"])
    races = analysed(rows[::-1]).speed[0].races
    assert [race.time[0, 0] for race in races] == pytest.approx([0.2, 0.3, 0.4])


def test_a_miss_is_charged_and_a_skip_is_not(sim, analysed):
    rows = sim.curves("steady", 0.01, "a", noise=0) + sim.curves("steady", 0.3, "b", noise=0)
    for solver in ("skips", "stalls", "crashes"):
        rows += sim.curves(solver, 0.01, "a", noise=0)
    rows += sim.curves("stalls", 1e-5, "b", levels=[1, 0.1])
    status = [sim.status("skips", "skipped", "b"), sim.status("crashes", "crashed", "b")]
    analysis = analysed(rows, status=status)
    board = table(analysis)
    counts = board[["solved", "not_reached", "not_run"]]
    assert list(counts.loc["skips"]) == [1, 0, 1]
    assert list(counts.loc["stalls"]) == list(counts.loc["crashes"]) == [1, 1, 0]
    assert board.loc["skips", "slowdown"] == pytest.approx(1)
    charged = np.sqrt((0.01 + SHIFT) * (2 * 0.4 + SHIFT)) - SHIFT
    assert list(board.loc[["stalls", "crashes"], "time"]) == pytest.approx([charged] * 2)
    assert board.loc["stalls", "cpu_time"] == pytest.approx(charged)
    marks = speed_cells(analysis.speed[0].headline).set_index("solver")["time"].str[-1]
    assert dict(marks) == {"steady": "s", "skips": "*", "stalls": "†", "crashes": "†"}


def test_running_only_the_easy_problems_wins_nothing(sim, analysed):
    rows = sim.curves("all", 0.001, "easy") + sim.curves("all", 10, "hard")
    board = table(analysed(rows + sim.curves("picky", 0.004, "easy")))
    assert list(board.index) == ["all", "picky"]
    assert board.loc["picky", "slowdown"] == pytest.approx(4, rel=0.1)


def test_skipping_a_problem_loses_nothing(sim, analysed):
    rows = sim.curves("all", 0.004, "easy") + sim.curves("all", 10, "hard")
    race = analysed(rows + sim.curves("picky", 0.001, "easy")).speed[0].headline
    assert verdict(race).startswith("picky is fastest")
    assert verdict(race).endswith("picky solved 1 of 2 problems; all solved 2.")


def test_solvers_that_share_no_problem_are_not_compared(sim, analysed):
    board = table(analysed(sim.curves("a", 1, "x") + sim.curves("b", 0.001, "y")))
    assert list(board["standing"]) == ["unopposed", "not compared"]


def test_failing_in_most_repetitions_is_a_miss(sim, analysed):
    rows = sim.curves("steady", 0.1) + sim.curves("flaky", 0.001, repetitions=2)
    board = table(analysed(rows, status=[sim.status("flaky", "failed")]))
    assert board.loc["flaky", "standing"] == "not reached"


def test_a_problem_that_nobody_solves_dilutes_no_ratio(sim, analysed):
    rows = sim.curves("a", 0.01, noise=0) + sim.curves("b", 0.04, noise=0)
    for solver in "ab":
        rows += sim.curves(solver, 5, "hopeless", levels=[1, 0.5])
    board = table(analysed(rows))
    assert board.loc["b", "slowdown"] == pytest.approx(4, rel=0.01)
    assert list(board["not_reached"]) == [1, 1]


def test_curves_fit_a_log_axis_and_agree_with_the_leaderboard(sim, analysed):
    rows = sim.curves("a", 0.01, noise=0.2, levels=[np.inf, np.nan, 5e-7, -1e-16, 0.0])
    board = analysed(rows).speed[0]
    curve = board.curves[0]["a"]
    assert list(curve.suboptimality) == [5e-7, FLOOR]
    assert curve.time[0] == pytest.approx(board.headline.time[0, 0])
    assert (curve.low < curve.time).all()
    assert (curve.time < curve.high).all()


def test_a_value_below_the_certified_bound_is_flagged(sim, analysed):
    notes = analysed(sim.curves("a", 0.01, levels=[1, -0.01])).notes
    assert any("below the certified bound" in note for note in notes)


def test_the_profile_counts_problems_within_each_factor(sim, analysed):
    rows = [row for dataset in "abcd" for row in sim.curves("base", 1, dataset, noise=0)]
    for dataset, seconds in zip("abc", (0.5, 2, 8), strict=True):
        rows += sim.curves("other", seconds, dataset, noise=0)
    rows += sim.curves("other", 1, "d", levels=[1])
    factors, shares = analysed(rows).speed[0].headline.profiles()["other"]
    assert factors[:3] == pytest.approx([1, 2, 8], rel=1e-4)
    assert list(shares) == [0.25, 0.5, 0.75, 0.75]


def test_any_criterion_gets_a_board_and_colours_follow_the_alphabet(sim, analysed):
    rows = sim.curves("native", 1e-3, criterion="novel") + sim.curves("celer", 1, criterion="novel")
    analysis = analysed(rows + sim.curves("celer", 1))
    assert [board.field.title for board in analysis.speed] == ["novel", "lasso"]
    assert list(analysis.styles) == ["celer", "native"]
