"""A design that is known only by the products among its columns and its target."""

from array import array

cimport cython
from libc.math cimport sqrt

from benchmark_lasso._native.design cimport Design

cdef double ROUNDING = 1e-13  # of a variance, beside the mean square that it is taken from


@cython.final
cdef class Moments(Design):
    """Its Gram block is free, so the lasso admits every column and never asks for X'r.

    It counts as one row, and the one entry of a residual is that residual's root mean square.
    """

    cdef const double[:, ::1] sums
    cdef double per_weight
    cdef double* centre  # of [X, y]

    def __init__(self, const double[:, ::1] sums, bint centred):
        """`sums` is Z'WZ, for Z = [X, y, 1] and the sample weights W."""
        cdef int j, p = sums.shape[0] - 2
        y = array("d", [0])
        self.prepare(1, p, y, None, False)
        self.sums, self.per_weight = sums, 1 / sums[p + 1, p + 1]
        self.centre = self.space.doubles(p + 1)
        for j in range(p + 1):
            self.centre[j] = centred * sums[p + 1, j] * self.per_weight
        self.target_mean, y[0] = self.centre[p], sqrt(self.variance(p))
        self.summarise()

    cdef inline double covariance(self, int i, int j) noexcept nogil:
        return self.sums[i, j] * self.per_weight - self.centre[i] * self.centre[j]

    cdef double variance(self, int j) noexcept nogil:
        cdef double variance = self.covariance(j, j)
        return variance if variance > ROUNDING * self.sums[j, j] * self.per_weight else 0

    cdef int moments(self, const double* v) except -1 nogil:
        cdef int j
        for j in range(self.p):
            self.mean[j], self.norm[j] = self.centre[j], self.variance(j)
            self.xty[j] = self.covariance(self.p, j) if self.target_norm else 0
        return 0

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        """Precondition: v is the target."""
        cdef double square = v[0] ** 2
        cdef int a, b
        for a in range(count):
            square -= 2 * coefs[a] * self.xty[columns[a]]
            for b in range(count):
                square += coefs[a] * coefs[b] * self.covariance(columns[a], columns[b])
        v[0] = sqrt(max(square, 0))
        return 0

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        cdef int i, j
        for j in range(start, stop):
            for i in range(j + 1):
                out[j * ld + i] = self.covariance(columns[j], columns[i])
        return 0

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        return 0
