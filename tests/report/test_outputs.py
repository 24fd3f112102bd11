import csv
import re
import resource

import pandas as pd
import pytest

from benchmark_lasso.report.build import write_report
from benchmark_lasso.report.tables import write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "a;=1", 'a;"=1'])
def test_no_cell_or_header_starts_a_formula_under_any_separator(tmp_path, text):
    write_csv(pd.DataFrame({text: [text]}), tmp_path / "table.csv")
    for separator in ",;\t":
        with (tmp_path / "table.csv").open(newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]


def test_other_text_and_numbers_are_unchanged(tmp_path):
    frame = pd.DataFrame({"name": ['a[b=1,c="é"]', "x-y"], "value": [-1.5, 1e-9]})
    write_csv(frame, tmp_path / "table.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "table.csv"), frame)


def test_the_tables_hold_every_track(mixed_report):
    board = pd.read_csv(mixed_report["out"] / "leaderboard.csv")
    assert set(board.query("criterion == 'lasso'")["accuracy"]) == {1e-3, 1e-6, 1e-9}
    assert f"'{mixed_report['solver']}" in set(board["solver"])
    recovery = board.query("criterion == 'recovery'")
    assert recovery["f1_se"].count() == recovery["held_out_error"].count() == 2
    problems = pd.read_csv(mixed_report["out"] / "problems.csv")
    assert mixed_report["dataset"] in set(problems["dataset"])
    assert problems["rho2_se"].count() == 6
    for line in ("quick tie for fastest", "sharp finds the right variables best", "held-out error"):
        assert line in mixed_report["text"]


def test_every_link_leads_to_a_file_and_the_figures_are_pdf(mixed_report):
    out = mixed_report["out"]
    body = (out / "index.html").read_text().split("<script", 1)[0]
    links = re.findall(r'<a href="([^#":]+)"', body)
    written = {str(path.relative_to(out)) for path in out.glob("*/*")}
    assert set(links) == written | {path.name for path in out.glob("*.csv")}
    for link in links:
        assert (out / link).read_bytes().startswith(b"%PDF") == link.endswith(".pdf")


def test_no_private_path_is_published(mixed_report):
    out = mixed_report["out"]
    for path in [out / "index.html", *out.glob("*.csv")]:
        for private in ("/home/ann", "My data", str(out)):
            assert private not in path.read_text()


def test_a_full_disk_leaves_the_earlier_report_whole(sim, tmp_path):
    out = tmp_path / "report"
    out.mkdir()
    earlier = dict.fromkeys(("index.html", "leaderboard.csv"), "earlier")
    for name, text in earlier.items():
        (out / name).write_text(text)
    results = sim.save([], status=[sim.status("a", "crashed")])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, limits[1]))  # room for all but the page
    try:
        with pytest.raises(OSError, match=r"index\.html'"):
            write_report([results], out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_text() for path in out.rglob("*") if path.is_file()} == earlier
