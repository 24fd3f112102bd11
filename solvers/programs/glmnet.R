suppressMessages(library(glmnet))

STEPS_PER_DECADE <- 4
# Its own limit for covariance updates. On a wide or sparse X they are 2 to 30 times slower.
MAX_GRAM_FEATURES <- 500

# The problem's penalties, after some larger ones if it starts by a path.
penalties <- function(problem, centred_y) {
  last <- problem$lmbds
  if (problem$start == "cold" || length(last) > 1 || last == 0) return(last)
  largest <- max(abs(crossprod(problem$X, centred_y))) / problem$l1_ratio
  if (largest <= last) return(last)
  n_steps <- 1 + round(STEPS_PER_DECADE * log10(largest / last))
  last * (largest / last)^((n_steps - seq_len(n_steps)) / n_steps)
}

solve <- function(problem, tol) {
  y <- problem$y
  centred_y <- if (problem$fit_intercept) y - mean(y) else y
  # glmnet divides its ridge penalty by the scale of y.
  total <- problem$l1_ratio + (1 - problem$l1_ratio) * sqrt(mean(centred_y^2))
  narrow <- is.matrix(problem$X) && problem$n_features < min(length(y), MAX_GRAM_FEATURES)
  fit <- glmnet(
    problem$X, y,
    lambda = penalties(problem, centred_y) * total / length(y),
    alpha = problem$l1_ratio / total,
    standardize = FALSE,
    type.gaussian = if (narrow) "covariance" else "naive",
    intercept = problem$fit_intercept,
    # By default it ends a path early, once the deviance hardly moves.
    control = list(thresh = tol, maxit = 1e7, fdev = 0, devmax = 1)
  )
  if (length(problem$lmbds) > 1) return(list(fit$beta, fit$a0))
  last <- length(fit$a0)
  list(fit$beta[, last], fit$a0[last])
}
