# Ridge regression: direct methods against iterative ones.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary, digits_onehot]}
  - simulated: {n_samples: 100, n_features: 1000}
  - simulated: {n_samples: 2000, n_features: 100}
objective:
  - Sparse regression: {criterion: ridge, reg: [1.0, 0.01]}
solver: [sklearn_ridge]
n-repetitions: 5
timeout: 5
