# The square-root lasso. On wide designs the smaller penalty can fit y exactly.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary]}
  - simulated: {n_samples: 100, n_features: 1000}
  - simulated: {n_samples: 2000, n_features: 100}
objective:
  - Sparse regression: {criterion: sqrt_lasso, reg: [0.5, 0.1]}
solver: [native, skglm, chambolle_pock]
n-repetitions: 5
timeout: 5
