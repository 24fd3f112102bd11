"""Both HTML pages, in headless Chromium with no network."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from playwright.sync_api import sync_playwright
from plotly.offline import get_plotlyjs

from benchmark_lasso.report.benchopt_page import page_views
from benchmark_lasso.report.build import write_report

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    executable = next(filter(None, found), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@contextmanager
def opened(browser, path, width=1280, stand_ins=None):
    """The page, which must raise no error. Only benchopt's may ask for remote files."""
    faults = []

    def answer(route):
        if stand_ins is None:
            faults.append(route.request.url)
        scripts = [text for name, text in (stand_ins or {}).items() if name in route.request.url]
        route.fulfill(body="".join(scripts))

    page = browser.new_page(viewport={"width": width, "height": 800})
    page.route(lambda url: url.startswith("http"), answer)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto(path.as_uri())
    yield page
    assert page.evaluate("window.ran") is None
    assert faults == []
    page.close()


def legend(page, plot):
    return page.locator(f"{plot} + .legend button").all_text_contents()


def test_plots_are_drawn_controls_work_and_names_stay_text(browser, mixed_report):
    path, dataset, solver = (mixed_report[key] for key in ("out", "dataset", "solver"))
    assert (path / "index.html").stat().st_size < 8e6
    with opened(browser, path / "index.html") as page:
        for plot in ("#curves", "#profile", ".trade-off", ".growth"):
            assert page.locator(f"{plot} .scatterlayer .point").count() > 0
        assert page.locator(".growth .errorbar").count() == 6
        assert solver in legend(page, "#curves")
        assert solver in page.inner_text("#leaderboards")
        assert dataset in page.inner_text("#heatmap")
        assert page.locator("main img, #heatmap b, pre i").count() == 0

        before = [page.inner_text(part) for part in (".leaderboard:visible", "#heatmap")]
        page.click("#accuracy button:text('1e-3')")
        assert page.inner_text(".leaderboard:visible") != before[0]
        assert page.inner_text("#heatmap") != before[1]

        page.click("#heatmap tbody button:text-is('a reg=0.1')")
        assert "dense" in legend(page, "#curves")
        page.select_option("#problem", index=0)
        assert "dense" not in legend(page, "#curves")
        page.fill("#problem-filter", "x.csv")
        assert page.locator("#heatmap tbody tr:visible").count() == 1
        page.click("#criterion button:text('dantzig')")
        assert legend(page, "#profile") == legend(page, "#curves") == ["simplex"]

        page.select_option(".view", label="bundled diabetes")
        assert page.text_content(".trade-off .ytitle") == "held-out error"
        page.select_option(".detail", index=1)
        assert "rho2" in page.inner_text(".metrics")
        page.click(".tally button:text('crashed')")
        assert page.locator("#status-table tbody tr").count() == 1


def test_a_phone_shows_the_verdict_first_and_does_not_scroll_sideways(browser, mixed_report):
    with opened(browser, mixed_report["out"] / "index.html", width=375) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.locator(".verdict:visible").first.bounding_box()["y"] < 600


def test_benchopts_plots_hold_no_markup_whatever_the_names(mixed_report):
    views = page_views(pd.read_parquet(mixed_report["results"]))
    assert len(views.curves) == 6
    assert len(views.leaderboards) == 9
    assert "<" not in repr(views)
    assert not set("\"'/&") & set("".join(views.curves))


def test_a_plain_run_on_an_awkwardly_named_file_gives_two_sound_pages(browser, tmp_path):
    folder = tmp_path / "benchmark"
    (folder / "solvers").mkdir(parents=True)
    for name in ("objective.py", "config.yml", "datasets", "plots", "solvers/lars.py"):
        (folder / name).symlink_to(ROOT / name)
    name, target = """=<script>window.ran=1 "l'été".csv""", "</script><img src=x> =y"
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=[*"abc", target])
    table.to_csv(tmp_path / name, index=False)
    config = {
        "dataset": [{"file": {"path": str(tmp_path / name), "target": target}}],
        "objective": ["Sparse regression[criterion=lasso,reg=0.1]"],
    }
    (tmp_path / "run.yml").write_text(yaml.safe_dump(config))
    benchopt = Path(sys.executable).with_name("benchopt")
    command = [benchopt, "run", folder, "--config", tmp_path / "run.yml", "--no-display"]
    subprocess.run([*command, "--output", "run"], check=True, cwd=tmp_path, timeout=300)

    outputs = folder / "outputs"
    stand_ins = {
        "plotly": get_plotlyjs(),
        "anime": "anime = {timeline() { return this }, add() { return this }}",
    }
    with opened(browser, next(outputs.glob("*_run.html")), stand_ins=stand_ins) as page:
        assert page.input_value("#plot_kind") == "suboptimality"
        assert page.evaluate("getPlotDiv().layout.yaxis.type") == "log"
        assert page.locator(".scatterlayer .point").count() > 0
        assert "l\u2019été" in page.inner_text("#change_suboptimality_show")
        assert "bar_chart" not in page.evaluate("Object.keys(window._plots)")

    write_report([outputs / "run.parquet"], outputs)
    with opened(browser, outputs / "index.html") as page:
        assert name in page.inner_text("#heatmap")
    for path in [*outputs.glob("*.html"), *outputs.glob("*.csv")]:
        for leak in (str(tmp_path), "<script>window.ran", "<img src=x>"):
            assert leak not in path.read_text()
