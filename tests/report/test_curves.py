"""Curves and tables hold the same numbers, whatever the points."""

import numpy as np
import pytest

from benchmark_lasso.report.csv_tables import csv_tables
from benchmark_lasso.report.page import page_data


def erratic(sim, solver, dataset):
    """Repetitions that differ in length, go up and down, meet a level twice, or are missing."""
    rng, rows = sim.rng, []
    for repetition in range(rng.integers(1, 7)):
        digits = np.cumsum(rng.choice([-0.5, 0, 0.05, 0.2, 1, 3], rng.integers(1, 16)))
        levels = np.where(rng.random(len(digits)) < 0.05, np.nan, 10.0 ** -digits.round(2))
        curve = sim.curves(solver, 1e-4, dataset, repetitions=1, noise=0.5, levels=levels)
        rows += [row | {"idx_rep": repetition} for row in curve]
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_the_first_point_under_an_accuracy_is_the_time_in_every_table(sim, analysed, seed):
    sim.rng = np.random.default_rng(seed)
    datasets = [f"d{number:02}" for number in range(25)]
    rows = [row for solver in "abc" for name in datasets for row in erratic(sim, solver, name)]
    analysis = analysed(rows, status=[sim.status("c", "failed", name) for name in datasets])
    board, drawn = analysis.speed[0], page_data(analysis)["speed"][0]
    table = csv_tables(analysis)["problems.csv"].set_index(["accuracy", "dataset", "solver"])
    assert 0.2 < np.isfinite(table["time"].astype(float)).mean() < 0.8
    for p, s in np.ndindex(board.field.status.shape):
        curve, points = board.curves[p]["abc"[s]], drawn["curves"][p][s]
        line = curve.part(in_order=True)
        assert (np.diff(line.time) >= 0).all()
        assert (np.diff(curve.suboptimality) <= 0).all()
        for race, shown in zip(board.races, drawn["races"], strict=True):
            first = np.flatnonzero(curve.suboptimality <= race.accuracy)[:1]
            time = table.at[(race.accuracy, datasets[p], "abc"[s]), "time"]
            assert [*curve.time[first], np.inf][0] == time == race.time[p, s]
            hovered = [*(points["time"][i] for i in first), None][0]
            assert hovered == shown["measures"]["time"][p][s]
            # The line passes through it, unless a tighter accuracy was reached sooner.
            tighter = [r.time[p, s] for r in board.races if r.accuracy < race.accuracy]
            assert curve.in_order[first].all() or time > min(tighter)


def test_the_time_agrees_with_a_plain_calculation(sim, analysed):
    rows = [row for name in map(str, range(40)) for row in erratic(sim, "a", name)]
    race = analysed(rows).speed[0].headline
    for problem, (name, _) in enumerate(race.field.problems):
        times = {}
        for row in (row for row in rows if row["dataset_name"] == name):
            if times.get(row["idx_rep"], np.inf) == np.inf:
                reached = row["objective_suboptimality"] <= 1e-6
                times[row["idx_rep"]] = row["time"] if reached else np.inf
        expected = np.exp(np.median(np.log(np.array([*times.values()]) + 1e-5))) - 1e-5
        assert race.time[problem, 0] == pytest.approx(expected)
