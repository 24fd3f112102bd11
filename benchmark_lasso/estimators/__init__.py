"""scikit-learn estimators on the native solvers."""
