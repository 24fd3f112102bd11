"""Supervised runs: benchopt times and dispatches the curves; this keeps them safe and counted."""
