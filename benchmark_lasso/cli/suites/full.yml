# Every lasso and Dantzig solver, on every kind of design that needs no download. Allow hours.
dataset:
  - simulated:
      n_samples, n_features: [[200, 10000], [1000, 1000], [20000, 200]]
      design: [independent, autoregressive, equicorrelated, block]
  - simulated: {n_samples: 5000, n_features: 50000, design: independent, density: 0.002}
  - bundled:
      design:
        - diabetes
        - diabetes_poly5
        - cancer_poly3
        - digits_dictionary
        - digits_pairs
        - photo_patches
  - adversarial
objective:
  - Sparse regression: {criterion: [lasso, dantzig], reg: [0.1, 0.01]}
solver:
  - native
  - celer
  - skglm
  - sklearn
  - lars
  - omp
  - glmnet
  - glmnet-r
  - spams
  - adelie
  - blitz
  - glum
  - cyanure
  - pycasso
  - fista
  - matching_pursuit
  - highs
  - pyprimal
  - chambolle_pock
n-repetitions: 5
timeout: 20
