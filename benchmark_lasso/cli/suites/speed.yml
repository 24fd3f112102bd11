# One lasso fit, against the peers that can win it, on each kind of design.
dataset:
  - bundled:
      design:
        - diabetes  # tiny
        - diabetes_poly5  # wide and strongly correlated
        - digits_dictionary  # very wide
        - digits_pairs  # sparse
  # Wide, with weak correlations.
  - simulated: {n_samples: 200, n_features: 5000, design: autoregressive, rho: 0.6}
  # Tall.
  - simulated: {n_samples: 20000, n_features: 100, design: autoregressive, rho: 0.6}
  # A support that approaches n.
  - simulated: {n_samples: 500, n_features: 1000, design: independent, n_nonzero: 200}
objective:
  - Sparse regression: {criterion: lasso, reg: [0.1, 0.01]}
solver: [native, celer, skglm, sklearn, lars, spams, glmnet, glmnet-r, adelie, blitz, pycasso]
n-repetitions: 3
timeout: 8
