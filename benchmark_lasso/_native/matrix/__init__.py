"""X in each layout, behind the one interface that the solvers use."""
