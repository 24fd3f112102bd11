"""What scikit-learn's tools, and a user's type checker, expect."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import linear_model
from sklearn.base import clone
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import GroupKFold, KFold, cross_validate

import benchmark_lasso as bl

CROSS_VALIDATED = [bl.LassoCV, bl.ElasticNetCV, bl.RelaxedLasso, bl.AdaptiveLasso, bl.GaussDantzig]
ESTIMATORS = [getattr(bl, name) for name in bl.__all__ if name[0].isupper()]
REGRESSORS = [kind for kind in ESTIMATORS if hasattr(kind, "predict")]


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.standard_normal((120, 8)), columns=list("abcdefgh"))
    return X, 10 * X.a + X.b + X.c + 0.1 * rng.standard_normal(120)


def loosely_penalised(kind):
    model = kind()
    if kind is bl.ConstrainedLasso:
        return model.set_params(radius=11.5)
    return model.set_params(alpha=0.1) if getattr(model, "alpha", None) else model


@pytest.mark.parametrize("kind", REGRESSORS)
def test_select_from_model_keeps_the_non_zeros_by_name(kind, data):
    selector = SelectFromModel(loosely_penalised(kind)).fit(*data)
    named = selector.estimator_.named_coef_
    assert list(selector.get_feature_names_out()) == list(named.index)
    assert list(named.index[:3]) == ["a", "b", "c"]
    assert named.tolist() == [value for value in selector.estimator_.coef_ if value]


def test_a_graph_and_several_targets_keep_names(data):
    X, y = data
    assert bl.NeighborhoodSelection().fit(X.assign(z=y)).named_edges_.tolist() == [["a", "z"]]
    table = bl.Lasso(0.5).fit(X, X[["d", "b"]]).named_coef_
    assert (table != 0).to_dict("index") == {"b": {0: False, 1: True}, "d": {0: True, 1: False}}


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_parameter_is_validated(kind, data):
    for name in kind().get_params():
        with pytest.raises(ValueError, match=name):
            kind(**{name: "no"}).fit(*data)


@pytest.mark.parametrize("kind", CROSS_VALIDATED)
def test_groups_are_routed_to_the_inner_splitter(kind, data):
    groups, seen = np.arange(120) % 10, []

    class Watched(GroupKFold):
        def split(self, X, y=None, groups=None):
            seen.append(len(groups))
            return super().split(X, y, groups)

    kind(cv=Watched(3)).fit(*data, groups=groups)
    with sklearn.config_context(enable_metadata_routing=True):
        cross_validate(kind(cv=Watched(3)), *data, cv=2, params={"groups": groups})
        model = kind(cv=Watched(3).set_split_request(groups="site"))
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        cross_validate(model, *data, cv=3, params={"site": groups, "sample_weight": groups + 1})
        cross_validate(kind(cv=KFold(3)), *data, cv=GroupKFold(2), params={"groups": groups})
    assert seen == [120, 60, 60, 80, 80, 80]


def test_fit_takes_check_input(data):
    model = bl.Lasso(0.1)
    assert (model.fit(*data, check_input=False).coef_ == clone(model).fit(*data).coef_).all()


@pytest.mark.parametrize("options", [{}, {"alphas": [0.1, 3, 1], "positive": True}, {"eps": 0.1}])
def test_the_path_method_is_scikit_learns_function(data, options):
    X, y = data[0].to_numpy() + 1, data[1].to_numpy()
    options = {"alphas": 100, "tol": 1e-13, "max_iter": 10**5} | options
    ours, theirs = bl.Lasso.path(X, y, **options), linear_model.lasso_path(X, y, **options)
    for mine, reference in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, reference, atol=1e-7, strict=True)


def test_the_elastic_nets_path_method_is_scikit_learns_function(data):
    options = {"l1_ratio": 0.3, "alphas": 20, "tol": 1e-13, "max_iter": 10**5}
    ours, theirs = bl.ElasticNet.path(*data, **options), linear_model.enet_path(*data, **options)
    for mine, reference in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, reference, atol=1e-7, strict=True)


def test_unpacking_our_lasso_path_points_to_the_drop_in(data):
    with pytest.raises(TypeError, match=r"Lasso\.path"):
        _, _, _ = bl.lasso_path(*data)


def test_a_type_checker_sees_the_real_classes(tmp_path):
    script = tmp_path / "user.py"
    script.write_text("from benchmark_lasso import Lasso, Lassso\nreveal_type(Lasso(0.1).tol)\n")
    # Only the package is read: following scipy and the others would take a minute.
    options = ["--no-site-packages", "--follow-imports=silent", "--config-file=", "--cache-dir"]
    command = [sys.executable, "-m", "mypy", script, *options, tmp_path / "cache"]
    root = Path(__file__).parents[2]
    said = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    assert 'has no attribute "Lassso"' in said
    assert 'Revealed type is "float"' in said.replace("builtins.", "")
    assert (Path(bl.__file__).parent / "py.typed").exists()
