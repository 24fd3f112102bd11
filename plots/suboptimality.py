from benchmark_lasso.report.benchopt_page import ViewPlot


class Plot(ViewPlot):
    """Certified suboptimality against time, with its quartiles over repetitions."""

    name = "suboptimality"
    type = "scatter"
    source = "curves"
