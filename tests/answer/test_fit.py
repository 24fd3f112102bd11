"""`benchmark-lasso fit`, as a user runs it."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.preprocessing import StandardScaler

from benchmark_lasso.cli import main

MARKUP = "=1+<img src=x onerror=alert(1)>"


@pytest.fixture
def table():
    """Two effects in very different units, a near copy of one, a text column and noise."""
    rng = np.random.default_rng(0)
    z = rng.standard_normal((6, 120))
    columns = {"dose": 1e-3 * z[0], "income": 5e4 + 1e4 * z[1], "wage": z[1] + 0.4 * z[2]}
    columns |= {MARKUP: z[3], "age": z[4], "site": rng.choice(["east", "north", "west"], 120)}
    return pd.DataFrame(columns | {"outcome": 2 * z[0] - 2 * z[1] + z[5]})


@pytest.fixture
def fit(tmp_path):
    def fit(table, *options, fails=False):
        file, out = tmp_path / "trial.csv", tmp_path / "out"
        table.to_csv(file, index=False)
        arguments = ["fit", file, "--target", "outcome", "--out", out, *options]
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == fails, result.output
        if fails:
            return result.output
        return result.stdout, pd.read_csv(out / "coefficients.csv", index_col="variable")

    return fit


def printed(name, text):
    return float(re.search(rf"{name} (?:= )?(-?\d[\d.e+-]*\d)", text)[1])


@pytest.mark.parametrize(("method", "standardize"), [("lasso-1se", True), ("lasso-ebic", False)])
def test_coefficients_are_the_lassos_in_the_tables_units(fit, table, method, standardize):
    table = table.drop(columns="site")
    text, found = fit(table, "--method", method, f"--{'' if standardize else 'no-'}standardize")
    X, y = table.drop(columns="outcome"), table["outcome"]
    scales = StandardScaler().fit(X).scale_ if standardize else 1
    lasso = Lasso(printed("alpha", text), tol=1e-12).fit(X / scales, y)
    assert list(found) == ["coefficient", "stability", "p_value", "ci_low", "ci_high"]
    assert list(found.index) == ["dose", "income", "wage", f"'{MARKUP}", "age"]
    np.testing.assert_allclose(found["coefficient"], lasso.coef_ / scales, rtol=1e-5)
    assert printed("intercept", text) == pytest.approx(lasso.intercept_, rel=1e-5)
    assert list(found.index[found["p_value"] <= 0.05]) == ["dose", "income"]
    assert found.loc["dose", "ci_low"] < 2000 < found.loc["dose", "ci_high"]
    assert re.search(r"income .* wage \(0.9\d\)", text)


def test_a_wide_table_names_its_effects_and_its_held_out_error_is_honest(fit):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.standard_normal((60, 90))).add_prefix("gene")
    text, found = fit(table.assign(outcome=3 * table["gene7"] + rng.standard_normal(60)))
    assert list(found.index[found["p_value"] <= 0.05]) == ["gene7"]
    assert len(found) == 90 and found.loc["gene7", "stability"] == 1
    assert 0.8 < printed("error is", text) < 1.5
    text, found = fit(table.assign(outcome=rng.standard_normal(60)), "--method", "omp-cv")
    assert "None is significant" in text and printed("R²", text) < 0.05


@pytest.mark.parametrize("method", ["adaptive-lasso", "gauss-dantzig", "stability-selection"])
def test_kept_columns_are_fitted_by_least_squares(fit, table, method):
    _, found = fit(table, "--keep", "site", "--keep", "age", "--method", method)
    X = pd.get_dummies(table, prefix_sep="=").rename(columns={MARKUP: f"'{MARKUP}"})[found.index]
    kept = found.filter(regex="^(site|age)", axis=0)
    rest = table["outcome"] - X.astype(float) @ found["coefficient"]
    assert len(kept) >= 3 and (kept["stability"] == 1).all()
    assert LinearRegression().fit(X[kept.index], rest).coef_ == pytest.approx(0, abs=1e-6)
    assert found.loc["dose", "coefficient"] > 1000


def test_sure_effects_are_stable_though_most_columns_have_one(fit):
    X = np.random.default_rng(2).standard_normal((200, 6))
    table = pd.DataFrame(X[:, :5], columns=list("abcde")).assign(outcome=X @ [9, 7, 5, 3, 0, 1])
    assert fit(table)[1]["stability"].tolist() == [1, 1, 1, 1, 0]


def test_two_classes_are_said_to_be_fitted_by_least_squares(fit, table, tmp_path):
    text, _ = fit(table.assign(outcome=np.where(table["outcome"] > 0, "ill", "well")))
    for output in (text, (tmp_path / "out/index.html").read_text()):
        assert re.search("well.* fitted by least squares", output)


def test_bad_input_names_its_cause_and_loses_nothing(fit, table, tmp_path):
    assert "Did you mean 'dose'" in fit(table, "--keep", "dos", fails=True)
    assert "at least 10" in fit(table[["dose", "outcome"]].head(9), fails=True)
    assert "nothing to select" in fit(table[["dose", "outcome"]], "--keep", "dose", fails=True)
    assert "outcome" in fit(table.assign(outcome=1.5), fails=True)
    (tmp_path / "out/index.html").write_text("a race")
    assert "would be lost" in fit(table, fails=True)
    assert (tmp_path / "out/index.html").read_text() == "a race"


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_the_page_draws_offline_on_a_phone_and_keeps_names_as_text(fit, table, tmp_path):
    fit(table)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, faults = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
        page.on("pageerror", faults.append)
        page.set_default_timeout(120_000)
        page.goto((tmp_path / "out/index.html").as_uri())
        page.wait_for_selector("#errors .point")
        assert page.locator("#variables tr.best th").all_inner_texts() == ["dose", "income"]
        assert MARKUP in page.inner_text("#variables") and page.locator("img").count() == 0
        assert "income" in page.inner_text("#path")
        assert page.locator(".js-plotly-plot").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not faults and str(tmp_path) not in (tmp_path / "out/index.html").read_text()
