from benchmark_lasso.report.benchopt_page import ViewPlot


class Plot(ViewPlot):
    """The share of problems solved within a factor of the best time."""

    name = "performance_profile"
    type = "scatter"
    source = "profiles"
