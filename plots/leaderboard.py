from benchmark_lasso.report.benchopt_page import ViewPlot


class Plot(ViewPlot):
    """The report's leaderboards, ties included."""

    name = "leaderboard"
    type = "table"
    source = "leaderboards"
