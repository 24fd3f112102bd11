# The Dantzig selector. At reg 0.01 its solution is far from the lasso's.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary]}
  - simulated: {n_samples: 100, n_features: 1000}
  - simulated: {n_samples: 2000, n_features: 100}
objective:
  - Sparse regression: {criterion: dantzig, reg: [0.1, 0.01]}
solver: [native, highs, pyprimal, chambolle_pock]
n-repetitions: 5
timeout: 5
