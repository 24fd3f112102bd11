import pandas as pd

from benchmark_lasso.report.recovery_regimes import regime_standings, verdict, with_regimes


def test_a_large_loss_on_too_few_draws_leaves_no_winner():
    index = pd.MultiIndex.from_product([[0, 1], range(3)], names=["problem", "draw"])
    scores = pd.DataFrame({"a": [1, 1, 1, 0.1, 0.9, 0.5], "b": [0.2, 1, 0.3, 0.9, 0.5, 1]}, index)
    regimes = regime_standings(scores)
    table = pd.DataFrame(dict(solver=["a", "b"], rank=1, standing="tie", problems=2))
    assert regimes["among_best"].all()
    assert verdict(with_regimes(table, regimes), 2) == (
        "No method is best in every regime. a is never significantly beaten, "
        "but falls up to 0.30 under the highest F1."
    )
