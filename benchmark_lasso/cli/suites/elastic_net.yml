# The elastic net, which keeps correlated columns together, so its supports can exceed the rows.
dataset:
  - bundled: {design: [diabetes, diabetes_poly3, digits_dictionary, digits_onehot]}
  - simulated: {n_samples: 100, n_features: 1000}
  - simulated: {n_samples: 2000, n_features: 100}
objective:
  - Sparse regression: {criterion: elastic_net, reg: [0.1, 0.01]}
solver: [native, celer, skglm, sklearn, spams, glmnet, glmnet-r, adelie, glum, cyanure]
n-repetitions: 5
timeout: 5
