# Which method finds the right variables? Every repetition with a truth draws fresh data.
objective:
  - Sparse regression: {criterion: recovery}
dataset:
  # Few or many effects, weak or strong correlation, much or little noise.
  - simulated:
      n_samples: 100
      n_features: 300
      design: autoregressive
      rho: [0.5, 0.9]
      n_nonzero: [5, 20]
      snr: [1.0, 4.0]
      resample: true
  # From far fewer rows than columns to more.
  - simulated:
      n_samples: [50, 100, 200, 400]
      n_features: 300
      design: autoregressive
      rho: 0.5
      n_nonzero: 5
      snr: 2.0
      resample: true
  # A tall table, with columns in correlated groups.
  - simulated:
      n_samples: 300
      n_features: 30
      design: block
      rho: 0.7
      n_nonzero: [3, 15]
      snr: 1.0
      resample: true
  # An approximately sparse signal: every column has some effect.
  - simulated:
      n_samples: 150
      n_features: 300
      design: independent
      n_nonzero: 5
      signal: decaying
      resample: true
  # Real, strongly correlated designs: with a planted truth, and with their own response.
  - bundled: {design: diabetes_poly2, plant: [5, 20, 0]}
  - bundled: {design: digits_dictionary, plant: 3}
solver:
  - lasso-cv
  - lasso-1se
  - lasso-ebic
  - lasso-thresholded
  - lasso-universal: {noise: estimated}
  - sqrt-lasso
  - elastic-net-cv
  - relaxed-lasso
  - adaptive-lasso
  - stability-selection
  - screened-lasso
  - iterated-screening
  - mcp-cv
  - scad-cv
  - abess
  - dantzig-universal: {noise: estimated}
  - gauss-dantzig: {noise: estimated}
  - omp-cv
  - ridge-cv
n-repetitions: 20
timeout: 60
