from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.datasets import load_diabetes

from benchmark_lasso import LassoCV, exact_path, lasso_path, plot_cross_validation, plot_path

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure(layout="constrained")).figure.subplots()


def test_the_path_is_exact_on_a_log_axis_and_its_labels_are_apart(ax):
    path, names = exact_path(*load_diabetes(return_X_y=True)), [*"abcdefghi", r"$\oops$"]
    plot_path(path, names=names, ax=ax).figure.draw_without_rendering()
    assert ax.get_xscale() == "log" and ax.xaxis_inverted()
    for line, text in zip(ax.lines, ax.texts, strict=True):
        alpha, value = line.get_xydata()[77]
        assert value == pytest.approx(path.solution_at(alpha)[0][names.index(text.get_text())])
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("alphas", [[0.0], [1e9], [1.0, 0.0]])
def test_degenerate_paths_are_drawn(ax, problem, alphas):
    path = lasso_path(problem[0][:, :5], problem[1], alphas=alphas)
    plot_path(path, ax=ax).figure.draw_without_rendering()
    assert len(ax.lines) == path.coefs.any(axis=0).sum()


def test_the_cross_validation_curve_marks_both_penalties(ax, problem):
    model = LassoCV(alphas=20).fit(*problem)
    curve, least, sparser = plot_cross_validation(model, ax).lines
    np.testing.assert_allclose(curve.get_ydata(), model.mse_path_.mean(axis=1))
    assert (least.get_xdata()[0], sparser.get_xdata()[0]) == (model.alpha_, model.alpha_1se_)
    with pytest.raises(ValueError, match="fitted"):
        plot_cross_validation(LassoCV())
