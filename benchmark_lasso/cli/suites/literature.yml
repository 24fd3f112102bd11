# The sets of the celer, skglm and benchopt papers, from LIBSVM. It needs a network, and hours.
dataset:
  - libsvm: {dataset: [leukemia, rcv1, news20, finance]}
objective:
  - Sparse regression: {criterion: lasso, reg: [0.1, 0.01, 0.001]}
solver: [native, celer, skglm, sklearn, glmnet, glmnet-r, adelie, blitz]
n-repetitions: 3
timeout: 100
