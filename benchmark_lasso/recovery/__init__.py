"""The recovery track: selection methods, their tuning, and the metrics that score them."""
