# A whole path of penalties, from lambda_max down to a hundredth of it.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary, digits_onehot]}
  - simulated: {n_samples: 100, n_features: 2000}
  - simulated: {n_samples: 5000, n_features: 100}
objective:
  - Sparse regression: {criterion: lasso_path, reg: 0.01}
solver: [native, celer, skglm, sklearn, lars, glmnet, glmnet-r, adelie, blitz, glum, pycasso]
n-repetitions: 3
timeout: 8
