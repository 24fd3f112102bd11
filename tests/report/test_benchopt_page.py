"""benchopt's own page, which shows the report's plots."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from plotly.offline import get_plotlyjs

from benchmark_lasso.report.analysis import analyse
from benchmark_lasso.report.benchopt_page import page_views
from benchmark_lasso.report.csv_tables import csv_tables
from benchmark_lasso.report.files import read_file
from benchmark_lasso.report.page import render_page
from benchmark_lasso.report.tables import write_csv

ROOT = Path(__file__).parents[2]


def test_benchopts_plots_hold_no_markup_whatever_the_names(mixed_report):
    views = page_views(pd.read_parquet(mixed_report["results"]))
    assert len(views.curves) == 8
    assert len(views.leaderboards) == 9
    assert "<" not in repr(views)
    assert not set("\"'/&") & set("".join(views.curves))
    assert "recalls (unranked)" in repr(views.curves)
    for choice in [*views.curves, *views.profiles]:  # as benchopt names a PDF
        assert Path(choice).with_suffix(".pdf").stem == choice


def test_a_plain_run_on_an_awkwardly_named_file_gives_two_sound_pages(opened, tmp_path):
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
    with opened(next(outputs.glob("*_run.html")), stand_ins=stand_ins) as page:
        assert page.input_value("#plot_kind") == "suboptimality"
        assert page.evaluate("getPlotDiv().layout.yaxis.type") == "log"
        assert page.locator(".scatterlayer .point").count() > 0
        assert "l\u2019été" in page.inner_text("#change_suboptimality_show")
        assert "bar_chart" not in page.evaluate("Object.keys(window._plots)")

    analysis = analyse([read_file(outputs / "run.parquet")])
    assert name in analysis.speed[0].field.labels[0]
    (outputs / "index.html").write_text(render_page(analysis, []))
    for file, numbers in csv_tables(analysis).items():
        write_csv(numbers, outputs / file)
    for path in [*outputs.glob("*.html"), *outputs.glob("*.csv")]:
        for leak in (str(tmp_path), "<script>window.ran", "<img src=x>"):
            assert leak not in path.read_text()
