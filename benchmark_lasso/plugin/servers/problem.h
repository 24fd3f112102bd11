/* What a solver's program in C is given, and the function that it defines. */
#ifndef PROBLEM_H
#define PROBLEM_H

#include <stddef.h>
#include <stdint.h>

/* Any other number or text, such as a plugin's parameter, is in getenv("NAME"). */
typedef struct {
    size_t n_samples, n_features, n_lmbds;
    const double *X;                 /* column after column; of a sparse X, only the non-zeros */
    const int32_t *indices, *indptr; /* as in SciPy's CSC; NULL for a dense X */
    const double *y, *lmbds;
    double l1_ratio;
    int fit_intercept, threads;
} Problem;

/* Fill n_features coefs and one intercept for each penalty in turn. Both start as zeros. */
void solve(const Problem *problem, double stop_val, double *coefs, double *intercepts);

#endif
