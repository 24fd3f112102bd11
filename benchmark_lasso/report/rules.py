"""The rules of the race. They are constants, so that no result can have influenced them."""

from benchmark_lasso.plugin.stopping import ACCURACIES as ACCURACIES

# Of the certified suboptimalities at which solvers are timed, the one that the page opens on.
HEADLINE = 1e-6

# The solver that this benchmark's authors wrote. A report says so, and where it loses.
HOST = "native"

# Seconds added to every time before a ratio or a logarithm is taken. It is about the cost of a few
# Python calls: enough to mute timer noise, yet small beside the quickest real solves.
SHIFT = 1e-5

# A run that misses the accuracy is charged this multiple of the longest run on its problem.
MISS_PENALTY = 2.0

# The chance, over all the comparisons of a report, of declaring any difference that is noise.
LEVEL = 0.05

# Smaller differences are ties, however significant: a ratio of times, and a difference of F1.
TIME_MARGIN = 1.2
SCORE_MARGIN = 0.02

# A solver's repetitions can all be slowed alike, by a passing load or by where its memory lies, and
# still agree with each other. This standard deviation of log time is added to allow for it.
DRIFT = 0.1

# A report warns of a busy machine once this share of the ranked timings was disturbed.
BUSY_SHARE = 0.05

# Below this a suboptimality is rounding error. Curves are clipped here, zero included.
FLOOR = 1e-12
