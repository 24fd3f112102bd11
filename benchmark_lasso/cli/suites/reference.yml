# The published benchmark: real designs of seven kinds, and two large simulated ones.
# The first run downloads about 40 MB. Allow hours; an interrupted run resumes.
dataset:
  - reference:
      design:
        - mice  # genotypes
        - riboflavin  # gene expression
        - reviews  # text
        - fashion_pixels  # images as a tall table
        - fashion_dictionary  # images as a dictionary
        - mpg7  # a polynomial expansion
        - lecture_ratings  # a tall sparse table
  - simulated: {n_samples: 2000, n_features: 10000, rho: 0.6, n_nonzero: 200}
  - simulated:
      {n_samples: 20000, n_features: 50000, design: independent, density: 0.002, n_nonzero: 1000}
objective:
  - Sparse regression: {criterion: lasso, reg: [0.1, 0.01, 0.001]}
  - Sparse regression: {criterion: lasso_path, reg: 0.01}
  - Sparse regression: {criterion: dantzig, reg: 0.1}
solver:
  - native
  - celer
  - skglm
  - sklearn
  - lars
  - glmnet
  - glmnet-r
  - spams
  - adelie
  - blitz
  - glum
  - cyanure
  - pycasso
  - highs: {form: generation}
  - pyprimal
n-repetitions: 1
timeout: 10
