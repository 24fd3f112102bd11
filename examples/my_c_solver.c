/* Coordinate descent on |y - Xw - b|^2 / 2 + lmbd |w|_1, for n_sweeps sweeps. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "problem.h"

void solve(const Problem *problem, double n_sweeps, double *w, double *b) {
    size_t n = problem->n_samples;
    double lmbd = problem->lmbds[0], *residual = malloc(n * sizeof(double));
    memcpy(residual, problem->y, n * sizeof(double));
    for (int sweep = 0; sweep < n_sweeps; sweep++) {
        double shift = 0;
        for (size_t i = 0; problem->fit_intercept && i < n; i++) shift += residual[i] / n;
        for (size_t i = 0; i < n; i++) residual[i] -= shift;
        *b += shift;
        for (size_t j = 0; j < problem->n_features; j++) {
            const double *x = problem->X + j * n;
            double square = 0, pull = 0;
            for (size_t i = 0; i < n; i++) square += x[i] * x[i], pull += x[i] * residual[i];
            pull += square * w[j];
            double next = fabs(pull) > lmbd ? (pull - copysign(lmbd, pull)) / square : 0;
            for (size_t i = 0; next != w[j] && i < n; i++) residual[i] -= (next - w[j]) * x[i];
            w[j] = next;
        }
    }
    free(residual);
}
