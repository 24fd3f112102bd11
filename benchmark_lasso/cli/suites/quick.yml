# The lasso and the Dantzig selector on small simulated and real designs.
dataset:
  - simulated: {n_samples: 100, n_features: 1000}
  - bundled: {design: [diabetes_poly3, digits_dictionary]}
objective:
  - Sparse regression: {criterion: lasso, reg: [0.1, 0.01]}
  - Sparse regression: {criterion: dantzig, reg: 0.1}
solver:
  - native
  - celer
  - skglm
  - sklearn
  - lars
  - omp
  - highs: {form: generation}
  # These join once they are installed. Until then the report says that they were missing.
  - glmnet
  - adelie
  - blitz
  - spams
n-repetitions: 5
timeout: 8
