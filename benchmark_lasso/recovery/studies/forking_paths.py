"""Gelman and Loken's four ways of testing, and how many findings are true (Ioannidis, 2005)."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import highest_rate

TRIALS = 20_000
# One trial is an experiment: two arms, each with two subgroups, measured on several outcomes.
PER_CELL, OUTCOMES, CORRELATION, EFFECT, LEVEL = 16, 3, 0.5, 0.5, 0.05
SUBGROUPS = (slice(None), slice(PER_CELL), slice(PER_CELL, None))
ODDS = (0.01, 0.1, 1.0)
WAYS = ("fixed test", "pre-registered", "chosen from the data", "fishing")


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    """Rates come from experiments of their own, so that they predict the share found true."""
    false_rates, powers = (
        _significant(np.full(trials, effect), rng).mean(axis=1) for effect in (0.0, EFFECT)
    )
    rows = []
    for odds in ODDS:
        real = rng.random(trials) < odds / (1 + odds)
        found = _significant(EFFECT * real, rng)
        for way, findings, rate, power in zip(WAYS, found, false_rates, powers, strict=True):
            rows.append(
                dict(
                    way=way,
                    odds=odds,
                    false_positive_rate=rate,
                    power=power,
                    findings=findings.sum(),
                    share_true=(findings & real).sum() / max(findings.sum(), 1),
                    ioannidis=_share_true(odds, power, rate),
                    at_stated_level=_share_true(odds, power, LEVEL),
                )
            )
    return pd.DataFrame(rows).assign(trials=trials)


def _share_true(odds: float, power: float, level: float) -> float:
    return power * odds / (power * odds + level) if power else 0.0


def _significant(effects: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each way of testing, which of the experiments with these effects report a finding."""
    shape = (2, len(effects), OUTCOMES, 2 * PER_CELL)
    shared = rng.standard_normal((*shape[:2], 1, shape[3]))
    control, treated = CORRELATION**0.5 * shared + (1 - CORRELATION) ** 0.5 * rng.normal(size=shape)
    treated += effects[:, None, None]
    arms = [(treated[..., group], control[..., group]) for group in SUBGROUPS]
    p_values = np.hstack([stats.ttest_ind(*pair, axis=-1).pvalue for pair in arms])
    differences = np.hstack([(first - second).mean(axis=-1) for first, second in arms])
    # Every way but the last runs one test. They differ in what chooses it.
    choices = [
        np.zeros(len(effects), dtype=int),
        rng.integers(p_values.shape[1], size=len(effects)),
        differences.argmax(axis=1),  # where the treatment looks most helpful
        p_values.argmin(axis=1),
    ]
    return p_values[np.arange(len(effects)), np.array(choices)] <= LEVEL


def conclude(table: pd.DataFrame) -> Finding:
    rates = table.groupby("way", sort=False).false_positive_rate.first()
    allowed = highest_rate(LEVEL, table.trials.max())
    share, gaps = table.ioannidis, (table.share_true - table.ioannidis).abs()
    # Four standard errors of the measured share, since the predicted one is noisy too.
    agrees = (gaps <= 4 * np.sqrt(share * (1 - share) / table.findings.clip(lower=1))).all()
    figures = "; ".join(f"{way} {rate:.1%}" for way, rate in rates.items())
    return Finding(
        "Only a test chosen before the data keeps its level, and the true level sets the share "
        "of findings that are true.",
        bool(rates.iloc[:2].max() <= allowed < rates.iloc[2:].min() and agrees),
        f"False positives at level {LEVEL:.0%}: {figures}. The share of true findings is within "
        f"{gaps.max():.3f} of Ioannidis's formula.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    left, right = figure.subplots(1, 2)
    for index, (way, rows) in enumerate(table.groupby("way", sort=False)):
        left.barh(way, rows.false_positive_rate.iloc[0], color=f"C{index}")
        right.plot(rows.odds, rows.share_true, "o", color=f"C{index}")
        odds = np.geomspace(min(ODDS), max(ODDS))
        power, rate = rows.power.iloc[0], rows.false_positive_rate.iloc[0]
        right.plot(odds, [_share_true(value, power, rate) for value in odds], color=f"C{index}")
    left.axvline(LEVEL, color="grey", linestyle="--")
    left.set(xlabel="false-positive rate")
    left.invert_yaxis()
    right.set(xscale="log", xlabel="prior odds of an effect", ylabel="share of findings true")
    right.set_title("points measured, lines from the formula", fontsize="small")
