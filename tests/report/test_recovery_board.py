import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from benchmark_lasso.report.recovery_page import winner_cells
from benchmark_lasso.report.recovery_regimes import regime_standings


def test_means_and_errors_are_over_repetitions(sim, analysed):
    rows = sim.selections("sharp", 0.95) + sim.selections("dull", 0.5)
    table = analysed(rows).recovery[0].table.set_index("solver")
    dull = pd.DataFrame(rows).query("solver_name == 'dull'")
    assert table.loc["dull", "power"] == pytest.approx(dull["objective_power"].mean())
    assert table.loc["dull", "power_se"] == pytest.approx(dull["objective_power"].sem())
    found = 5 * dull["objective_power"]
    f1 = 2 * found / (5 + dull["objective_support_size"])
    assert table.loc["dull", "f1"] == pytest.approx(f1.mean())
    assert dict(table["standing"]) == {"sharp": "best", "dull": "behind"}


def test_equal_methods_tie(sim, analysed):
    board = analysed(sim.selections("a", 0.7) + sim.selections("b", 0.7)).recovery[0]
    assert list(board.table["standing"]) == ["tie", "tie"]


def test_repeating_the_same_data_is_no_evidence(sim, analysed):
    rows = sim.selections("sharp", 0.95, fresh=False) + sim.selections("dull", 0.3, fresh=False)
    table = analysed(rows).recovery[0].table
    assert list(table["standing"]) == ["tie", "tie"]
    assert table["f1_se"].isna().all()


def test_recovery_probability_is_followed_along_n(sim, analysed):
    rows = [row for n in (400, 50, 100) for row in sim.selections("a", 0.9, n)]
    (curve,) = analysed(rows).recovery[0].growth.values()
    assert list(curve["n"]) == [50, 100, 400]
    for point in curve.itertuples():
        wilson = binomtest(round(20 * point.probability), 20).proportion_ci(method="wilson")
        assert (point.low, point.high) == pytest.approx(wilson, abs=1e-4)


def test_without_a_truth_held_out_error_is_shown_and_nobody_wins(sim, analysed):
    board = analysed(sim.held_out("worse", 0.6) + sim.held_out("better", 0.4)).recovery[0]
    assert board.table.empty
    assert "no known truth" in board.verdict
    assert list(board.without_truth["solver"]) == ["better", "worse"]
    assert list(board.without_truth["held_out_error_se"]) == pytest.approx([0.01 / np.sqrt(3)] * 2)


def test_no_winner_is_named_that_a_regime_contradicts(sim, analysed):
    skills = {100: (0.95, 0.2), 101: (0.95, 0.2), 102: (0.95, 0.2), 103: (0.3, 0.9)}
    rows = []
    for n, (greedy, steady) in skills.items():
        rows += sim.selections("greedy", greedy, n) + sim.selections("steady", steady, n)
    board = analysed(rows).recovery[0]
    assert board.verdict == (
        "No method is best in every regime. greedy is among the best most often: in 3 of 4."
    )
    assert list(board.table["standing"]) == ["best on average", "behind"]
    assert list(winner_cells(board)["highest F1"]) == ["greedy"] * 3 + ["steady"]
    assert list(board.by_regime("among_best")["steady"]) == [False] * 3 + [True]
    last = board.by_regime("f1").iloc[-1]
    assert board.table["worst_shortfall"].iloc[0] == pytest.approx(last["steady"] - last["greedy"])


def test_a_winner_of_every_regime_is_named(sim, analysed):
    skills = [("sharp", 0.95), ("dull", 0.3)]
    rows = [row for n in (100, 101) for entry in skills for row in sim.selections(*entry, n)]
    assert analysed(rows).recovery[0].verdict == "sharp finds the right variables best."


def test_the_best_method_is_seldom_left_out_of_the_best():
    index = pd.MultiIndex.from_product([range(300), range(20)], names=["problem", "draw"])
    scores = pd.DataFrame(np.random.default_rng(0).random((6000, 5)), index)
    assert regime_standings(scores)["among_best"].mean() >= 0.95
