# A suite of your own: benchmark-lasso run --suite examples/small.yml --out results
dataset:
  - simulated: {n_samples: 100, n_features: 50}
objective:
  - Sparse regression: {criterion: lasso, reg: [0.5, 0.1]}
solver: [native, fista]
n-repetitions: 3
timeout: 5
