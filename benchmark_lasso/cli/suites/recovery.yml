# Which method finds the right variables? Every repetition with a truth draws fresh data.
objective:
  # This criterion has no penalty to set: one value of reg keeps each problem from running twice.
  - Sparse regression: {criterion: recovery, reg: 0.1}
dataset:
  # The chance of recovery as n grows.
  - simulated:
      n_samples: [50, 100, 200, 400]
      n_features: 300
      design: autoregressive
      rho: 0.5
      n_nonzero: 5
      snr: 2.0
      resample: true
  # An approximately sparse signal: every column has some effect.
  - simulated:
      n_samples: 150
      n_features: 300
      design: independent
      n_nonzero: 5
      signal: decaying
      resample: true
  # A real, strongly correlated design: with a planted truth, and with its own response.
  - bundled: {design: diabetes_poly2, plant: [5, 0]}
solver:
  - lasso-cv
  - lasso-universal
  - relaxed-lasso
  - adaptive-lasso
  - screened-lasso
  - dantzig-universal: {noise: estimated}
  - gauss-dantzig
  - sqrt-lasso
  - omp-cv
  - ridge-cv
n-repetitions: 20
timeout: 60
