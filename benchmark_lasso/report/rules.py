"""The rules of the race. They are constants, so that no result can have influenced them."""

# Certified suboptimalities at which solvers are timed, and the one that the page opens on.
ACCURACIES = (1e-3, 1e-6, 1e-9)
HEADLINE = 1e-6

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

# Below this a suboptimality is rounding error. Curves are clipped here, zero included.
FLOOR = 1e-12
