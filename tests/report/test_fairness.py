"""What a rival's author would check."""

import numpy as np
import pytest

from benchmark_lasso.report.duels import REST
from benchmark_lasso.report.selection import Selection
from benchmark_lasso.report.verdicts import reasons, remarks, verdict


def race_of(sim, times, **options):
    return [
        row
        for solver, seconds in times.items()
        for dataset, time in zip("abcdef", seconds, strict=False)
        for row in sim.curves(solver, time, dataset, noise=0, **options)
    ]


def said(analysis):
    board = analysis.speed[0]
    return " ".join([verdict(board.headline), *remarks(board, board.headline)])


def test_the_headline_is_against_each_problems_fastest_rival(sim, analysed):
    times = {"native": [1, 1], "wide": [4, 64], "tall": [64, 4]}  # 16x ahead of either
    text = said(analysed(race_of(sim, times), status=[sim.status("glmnet", "not installed")]))
    assert text.startswith("native (the host's entry) is fastest: 4.0x ahead of each problem's")
    assert "16x" not in text
    assert text.endswith("It loses on 0 of 2 problems. Not installed, so not raced: glmnet.")


def test_a_winner_on_average_that_loses_every_problem_is_said_to(sim, analysed):
    text = said(analysed(race_of(sim, {"native": [2, 3], "wide": [1, 900], "tall": [900, 1]})))
    assert "is fastest overall, but 2.4x behind each problem's fastest rival" in text
    assert "2 of 2 problems: b reg=0.1 (3.0x behind tall) and a reg=0.1 (2.0x behind wide)" in text


def test_the_host_is_named_when_behind_or_renamed_and_its_misses_are_losses(sim, analysed):
    rows = race_of(sim, {"native": [5], "rival": [1, 1]}) + sim.curves("native", 1, "b", levels=[1])
    text = said(analysed(rows, selection=Selection(renames=[("native", "Ours")])))
    assert text.startswith("rival is fastest: 5.0x ahead of Ours.")
    assert "Ours, the host's entry, has 0.2x the speed" in text
    assert "b reg=0.1 (not reached; rival solved it)" in text


def test_a_charge_is_never_quoted_as_a_speed_up(sim, analysed):
    rows = race_of(sim, {"native": [1, 1], "rival": [3]}) + sim.curves(
        "rival", 900, "b", levels=[1]
    )
    text = said(analysed(rows))
    assert "3.0x ahead of rival" in text
    assert "on the 1 problem that both solved" in text


@pytest.mark.parametrize("status", [None, []], ids=["benchopt run", "benchmark-lasso run"])
def test_a_solver_caught_once_changes_no_number_of_the_others(sim, analysed, status):
    honest = race_of(sim, {"a": [1, 2], "b": [3, 5]}) + sim.curves("b", 1, "c", levels=[1])
    honest += sim.curves("a", 1, "c", noise=0)
    cheat = sim.curves("cheat", 1e-5, unranked="remembers") + sim.curves("cheat", 1e-5, "b")
    cheat += sim.curves("cheat", 1e4, "c")
    alone, race = (analysed(r, status=status).speed[0].headline for r in (honest, honest + cheat))
    assert race.table[:2].equals(alone.table)
    assert race.table.iloc[2]["standing"] == "unranked"
    assert np.array_equal(race.slowdown[:, :2], alone.slowdown)
    assert list(race.profiles()) == ["a", "b"]
    assert race.duels.against_rest("a").equals(alone.duels.against_rest("a"))
    assert "cheat is not ranked: it remembers." in reasons(race)


def test_a_difference_that_a_busy_machine_explains_is_a_tie(sim, analysed):
    analysis = analysed(race_of(sim, {"a": [1] * 6}) + race_of(sim, {"a #2": [1] * 6}, load=3))
    race = analysis.speed[0].headline
    assert list(race.table["standing"]) == ["tie", "tie"]
    assert race.duels.against_rest("a")["speedup_low"] < 1
    assert "The machine was busy" in analysis.notes[0]
    assert "50% under lasso" in analysis.notes[0]


def test_a_busy_machine_does_not_inflate_the_headline(sim, analysed):
    rows = race_of(sim, {"native": [1] * 6}) + race_of(sim, {"hit": [4] * 6}, load=8)
    race = analysed(rows + race_of(sim, {"spared": [16] * 6})).speed[0].headline
    assert "at least 3.6x ahead" in verdict(race)


@pytest.mark.parametrize(("load", "second"), [(1, "behind"), (9, "tie")])
def test_a_time_limit_met_on_a_busy_machine_decides_nothing(sim, analysed, load, second):
    rows = race_of(sim, {"a": [1, 1], "a #2": [1]})
    rows += sim.curves("a #2", 9 / load, "b", levels=[1, 1e-4], load=load, noise=0)
    race = analysed(rows, status=[sim.status("a #2", "timed out", "b")]).speed[0].headline
    assert race.table["standing"][1] == second


def test_intervals_cover_the_true_ratio(sim, analysed):
    """300 races, as problems of one report. `a` is twice as fast, and `b` thrice as noisy."""
    rows = []
    for problem in map(str, range(300)):
        for solver, seconds, noise in (("a", 1, 0.1), ("b", 2, 0.3)):
            drift = np.exp(0.05 * sim.rng.normal())
            rows += sim.curves(solver, seconds * drift, problem, noise=noise, levels=[0.0])
    duels = analysed(rows).speed[0].headline.duels
    _, low, high = duels.against_rival[..., 0]
    assert np.mean((low < 2) & (high > 2)) >= 0.95
    assert np.mean(low > 1) > 0.25  # and are narrow enough to say something
    overall = duels.overall.set_index(["solver", "opponent"])
    assert overall.loc["a", "b"].equals(overall.loc["a", REST])
    assert 1.85 < overall.loc["a", "b"]["speedup_low"] < 2 < overall.loc["a", "b"]["speedup_high"]
    assert overall.loc["b", "a"]["speedup_high"] == pytest.approx(
        1 / overall.loc["a", "b"]["speedup_low"]
    )


def test_every_skip_is_told_with_its_reason(sim, analysed):
    status = [sim.status(solver, "skipped", detail="fits no intercept") for solver in "xy"]
    status += [sim.status(solver, "skipped", "b", "needs a file") for solver in "axy"]
    assert reasons(analysed(sim.curves("a", 1), status=status).speed[0].headline) == [
        "x and y skipped every problem: fits no intercept.",
        "No solver ran 1 further problem: needs a file.",
    ]


def test_a_dataset_that_fails_is_named_and_no_solver_is_blamed(sim, analysed):
    rows = race_of(sim, {"a": [1, 1], "b": [2]}) + sim.curves("b", 2, "b", repetitions=2, noise=0)
    faults = [("a", "gone"), ("b", "gone"), ("b", "b")]
    status = [sim.status(s, "failed", name, "dataset: OSError: no file") for s, name in faults]
    analysis = analysed(rows, status=status)
    table = analysis.speed[0].headline.table
    assert list(table["time"]) == pytest.approx([1, 2])
    assert list(table["solved"]) == [2, 2]
    assert list(table["not_reached"]) == [0, 0]
    assert [note.split()[:3] for note in analysis.notes] == [
        ["The", "dataset", name] for name in ("b", "gone")
    ]


def test_a_host_that_left_no_curve_is_still_named(sim, analysed):
    text = said(analysed(sim.curves("a", 1), status=[sim.status("native", "crashed")]))
    assert "native, the host's entry, solved no problem that a rival did. It loses on 1" in text
