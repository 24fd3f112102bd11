"""The report's page, as a reader meets it in Chromium. Loading is slow, so tests share a page."""

import csv
from pathlib import Path

import pandas as pd
import pytest

from benchmark_lasso.report.names import format_ratio, format_seconds


@pytest.fixture(scope="module")
def shared_page(opened, mixed_report):
    with opened(mixed_report["out"] / "index.html") as page:
        yield page


@pytest.fixture
def page(shared_page):
    shared_page.evaluate("view.set(Object.fromEntries([...view.choices.keys()].map(k => [k, ''])))")
    return shared_page


def press(page, selector):
    """A click that does not wait for scrolling to end."""
    page.locator(selector).first.dispatch_event("click")


def tool(plot, label):
    return f"{plot} ~ .tools button:text('{label}')"


def legend(page, plot, state=""):
    return page.locator(f"{plot} + .legend button{state}").all_text_contents()


def rows(page, table):
    return page.eval_on_selector_all(
        f"{table} tbody tr", "rows => rows.map(row => [...row.cells].map(cellText))"
    )


def ticks(page):
    return page.locator("#curves .xtick").all_text_contents()


def time_range(page):
    return page.evaluate("find('#curves').layout.xaxis.range")


def test_plots_are_drawn_controls_work_and_names_stay_text(page, mixed_report):
    path, dataset, solver = (mixed_report[key] for key in ("out", "dataset", "solver"))
    assert (path / "index.html").stat().st_size < 8e6
    for plot in ("#curves", "#profile", "#sweep-plot", ".trade-off", ".growth"):
        assert page.locator(f"{plot} .scatterlayer .point").count() > 0
    assert page.locator(".growth .errorbar").count() == 6
    assert solver in legend(page, "#curves")
    assert solver in page.inner_text("#leaderboards")
    assert dataset in page.inner_text("#heatmap")
    assert page.locator("main img, #heatmap b, #data-notes b, pre i").count() == 0

    before = [page.inner_text(part) for part in (".leaderboard:visible", "#heatmap")]
    page.click("#accuracy button:text('1e-3')")
    assert page.inner_text(".leaderboard:visible") != before[0]
    assert page.inner_text("#heatmap") != before[1]

    press(page, "#heatmap tbody button:text-is('a reg=0.1')")
    assert "dense" in legend(page, "#curves")
    page.select_option("#problem", index=0)
    assert "dense" not in legend(page, "#curves")
    press(page, "#criterion button:text('dantzig')")
    assert legend(page, "#profile") == legend(page, "#curves") == ["simplex"]

    page.select_option(".view", label="bundled diabetes")
    assert page.text_content(".trade-off .ytitle") == "held-out error"
    press(page, ".tally button:text('crashed')")
    assert len(rows(page, "#status-table")) == 1


def test_the_page_explains_itself(page):
    text = " ".join(page.inner_text("main").split())
    for answer in (
        "stuck has no rank: it reached 1e-6 on no problem (stalled on 3 problems)",
        "worst repetition on its way to 1e-9: dense timed out on 1 problem",
        "dense skipped 1 problem: needs a dense X",
        "recalls is not ranked: it remembers",
        "Unranked, so not counted among the rivals: recalls",
        "Not installed, so not raced: absent",
        "It loses on 4 of 5 problems",
        "imputed: <b>dose</b>: 2 columns left out: id (an identifier)",
        "native The host's entry. How native works. quick",
        "The penalty is reg",
        "stalled if more effort",
        "The time limit was 8 s",
        "Cores 8 Memory 16 GiB System Linux 6.1 x86_64",
    ):
        assert answer in text
    assert page.get_attribute(".eyebrow a", "href") == "https://example.org/project"


def test_an_address_and_the_back_button_bring_back_the_whole_view(page):
    def shown():
        return [
            page.locator(
                "nav [aria-pressed=true], #criterion [aria-pressed=true]"
            ).all_inner_texts(),
            *(page.input_value(menu) for menu in ("#problem", ".detail")),
            *(
                page.inner_text(part)
                for part in ("#problem-name", ".metrics", ".leaderboard:visible")
            ),
        ]

    default = shown()
    press(page, "#accuracy button:text('1e-9')")
    press(page, "#criterion button:text('dantzig')")
    page.select_option("#problem", label="file x.csv reg=0.1")
    page.select_option(".detail", index=1)
    chosen, address = shown(), page.url
    assert chosen[0] == ["1e-9", "dantzig"]
    assert all(now != before for now, before in zip(chosen, default, strict=True))

    page.goto("about:blank")  # as after a link to a figure
    page.go_back()
    assert (page.url, shown()) == (address, chosen)

    press(page, "nav a[href='#status']")
    press(page, "#accuracy button:text('1e-3')")
    page.go_back()
    page.wait_for_selector("#accuracy [aria-pressed=true]:text('1e-9')")
    assert shown() == chosen


def test_every_link_within_the_page_has_a_target(page):
    targets = page.eval_on_selector_all("a[href^='#']", "links => links.map(link => link.hash)")
    assert len(targets) > 5
    assert [page.locator(target).count() for target in targets] == [1] * len(targets)


def test_a_close_zoom_has_labels_and_outlasts_other_choices(page):
    page.select_option("#problem", "a reg=0.1")
    whole = time_range(page)
    press(page, "#curves + .legend button[value=stuck]")
    for _ in range(5):
        press(page, tool("#curves", "Zoom in"))
        assert len(set(ticks(page))) == len(ticks(page)) >= 2
        assert all(tick.endswith("s") for tick in ticks(page))
    low, high = time_range(page)
    assert high - low < 0.2
    press(page, "#accuracy button:text('1e-9')")
    assert time_range(page) == [low, high]
    assert legend(page, "#curves", "[aria-pressed=false]") == ["stuck"]
    press(page, "#curves + .legend button[value=stuck]")
    press(page, tool("#curves", "Reset"))
    assert time_range(page) == whole


def test_a_drag_zooms_and_plotlys_own_reset_undoes_it(page):
    whole, area = time_range(page), page.locator("#curves .nsewdrag")
    corners = {"source_position": {"x": 200, "y": 50}, "target_position": {"x": 260, "y": 150}}
    area.drag_to(area, force=True, **corners)
    page.wait_for_function("find('#curves').plot.zoom")
    assert len(ticks(page)) >= 2
    page.evaluate("Plotly.relayout(find('#curves'), {'xaxis.autorange': true})")
    assert time_range(page) == whole


def test_the_keyboard_reaches_rows_legend_and_points_which_agree_with_the_heat_map(page):
    page.focus("#heatmap tbody button:text-is('digits reg=0.1')")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert page.input_value("#problem") == "digits reg=0.01"
    page.focus("#problem")
    page.keyboard.press("Tab")
    read = []
    for _ in range(12):
        page.keyboard.press("ArrowRight")
        read.append(page.inner_text("#curves ~ .tools output").split(" ", 3))
    solver, _, _, time = next(words for words in read if float(words[1]) <= 1e-6)
    assert solver == "native:"
    column = page.locator("#heatmap thead th").all_inner_texts().index("native")
    assert next(r for r in rows(page, "#heatmap") if r[0] == "digits reg=0.01")[column].endswith(
        time
    )
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert legend(page, "#curves", "[aria-pressed=false]") == ["native"]


def test_every_word_of_a_filter_counts(page):
    page.fill("#problem-filter", "0.01 DIGITS")
    assert [row[0] for row in rows(page, "#heatmap")] == ["digits reg=0.01"]
    page.fill("#problem-filter", "digits 0.5")
    assert rows(page, "#heatmap") == [["Nothing matches."]]


def test_memory_can_be_shown_by_problem_and_along_a_sweep(page):
    press(page, "#scaling .measure button:text('peak memory')")
    assert "20 MB" in page.inner_text("#heatmap")
    drawn = page.evaluate("find('#sweep-plot').data.map(trace => [trace.name, trace.x, trace.y])")
    assert drawn == [["native", [0.01, 0.1], [2e7, 3e6]], ["quick", [0.01, 0.1], [1e7, 1e7]]]


def test_head_to_head_shows_the_numbers_of_the_tables(page, mixed_report):
    def table(name):
        frame = pd.read_csv(mixed_report["out"] / name)
        return frame.query("criterion == 'lasso' and accuracy == 1e-6 and solver == 'native'")

    def ends(row):
        return f"{format_ratio(row.speedup_low)} to {format_ratio(row.speedup_high)}"

    expected = [
        [format_ratio(row.speedup), ends(row), format_seconds(row.time), row.fastest_rival]
        for row in table("problems.csv").itertuples()
    ]
    shown = [row for row in rows(page, "#duel-problems") if row[0].startswith("digits")]
    assert [[*row[1:4], row[5]] for row in shown] == expected
    page.select_option("#duel-opponent", "quick")
    (duel,) = table("comparisons.csv").query("opponent == 'quick'").itertuples()
    verdict = f"native has {format_ratio(duel.speedup)} the speed of quick ({ends(duel)})"
    assert page.inner_text("#duel-verdict").startswith(verdict)
    assert "recalls" not in page.inner_text("#duels")


def test_metrics_sort_and_keep_their_names_in_sight(page):
    page.select_option(".detail", index=1)
    orders = []
    for _ in range(2):
        press(page, ".metrics thead button:text-is('power')")
        orders.append([row[0] for row in rows(page, ".metrics")])
    assert orders == [["dull", "sharp"], ["sharp", "dull"]]
    assert page.evaluate("getComputedStyle(find('.metrics tbody th')).position") == "sticky"


def test_a_saved_plot_or_table_is_named_for_its_view(page, mixed_report):
    def saved(selector):
        with page.expect_download() as download:
            press(page, selector)
        return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8-sig")

    page.select_option("#problem", "digits reg=0.01")
    name, drawing = saved(tool("#curves", "Save SVG"))
    assert name == "lasso-curves-digits-reg-0.01.svg"
    assert ">native<" in drawing
    name, text = saved("#leaderboards [data-accuracy='1e-6'] .tools button")
    assert name == "lasso-1e-6-leaderboard.csv"
    assert f"'{mixed_report['solver']}" in [
        row["solver"] for row in csv.DictReader(text.split("\n"))
    ]


def test_a_phone_keeps_the_verdict_ties_links_and_zoom(opened, mixed_report):
    path = mixed_report["out"] / "index.html"
    with opened(path, "?accuracy=1e-9", width=390, has_touch=True, is_mobile=True) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.inner_text("#accuracy [aria-pressed=true]") == "1e-9"
        assert page.locator(".verdict:visible").first.bounding_box()["y"] < 600
        for part in (".leaderboard:visible .standing", "nav a", tool("#curves", "Zoom in")):
            box = page.locator(part).first.bounding_box()
            assert 0 < box["x"] < box["x"] + box["width"] <= 390
        whole = time_range(page)
        page.tap(tool("#curves", "Zoom in"))
        assert time_range(page)[0] > whole[0]
