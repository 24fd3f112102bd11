import os

# The rivals that a developer has installed would add minutes. To test them too, set this variable.
os.environ.setdefault("BENCHMARK_LASSO_ENVIRONMENTS", os.devnull)
