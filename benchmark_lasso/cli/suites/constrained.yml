# Least squares in an l1 ball, whose radius is the norm of the lasso's solution at reg.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary]}
  - simulated: {n_samples: 100, n_features: 1000}
  - simulated: {n_samples: 2000, n_features: 100}
objective:
  - Sparse regression: {criterion: constrained_lasso, reg: [0.1, 0.01]}
solver: [native, lars, spams, fista]
n-repetitions: 5
timeout: 5
