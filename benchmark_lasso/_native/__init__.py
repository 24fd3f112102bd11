"""The compiled core. Callers validate their input first: see `benchmark_lasso.solve`."""
