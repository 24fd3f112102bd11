"""A design that is known only by the products among its columns and its target."""

from array import array

cimport cython
from libc.math cimport sqrt

from benchmark_lasso._native.matrix.design cimport GRAM_LIMIT, Design
from benchmark_lasso._native.matrix.matrix cimport Matrix
from benchmark_lasso._native.runtime.arrays cimport doubles_of

cdef double ROUNDING = 1e-13  # of a variance, beside the mean square that it is taken from


@cython.final
cdef class Moments(Design):
    """It counts as one row, and the one entry of a residual is that residual's root mean square."""

    cdef const double* sums
    cdef Py_ssize_t side
    cdef double per_weight

    def __init__(self, sums, bint centred, bint standardised):
        """`sums` is Z'WZ, for Z = [X, y, 1] and the sample weights W."""
        self.side = len(sums)
        cdef int p = self.side - 2
        if p > GRAM_LIMIT:
            raise ValueError(f"moments are limited to {<int> GRAM_LIMIT} columns")
        self.sums = doubles_of(sums, self.side ** 2)
        self.per_weight = 1 / self.sums[self.side ** 2 - 1]
        self.matrix = Matrix(sums, 1, p, None, centred, standardised)
        Design.__init__(self, self.matrix, array("d", [0]), 1)

    cdef int open(self) except -1:
        self.has_rows = False
        self.target.mean = self.mean(self.p)
        self.target.offset = -sqrt(self.variance(self.p))
        return 0

    cdef inline double mean(self, int j) noexcept nogil:
        return self.matrix.centred * self.sums[(self.side - 1) * self.side + j] * self.per_weight

    cdef inline double covariance(self, int i, int j) noexcept nogil:
        return self.sums[i * self.side + j] * self.per_weight - self.mean(i) * self.mean(j)

    cdef double variance(self, int j) noexcept nogil:
        cdef double variance = self.covariance(j, j)
        return variance * (variance > ROUNDING * self.sums[j * self.side + j] * self.per_weight)

    cdef int read_moments(self, const double* v, double* products) except -1 nogil:
        cdef int j
        for j in range(self.p):
            self.matrix.mean[j], self.matrix.stored_norm[j] = self.mean(j), self.variance(j)
            products[j] = self.covariance(self.p, j) if self.target.norm else 0
        return 0

    cdef int read_combination(self, const int* columns, const double* coefs, int count,
                              double* v) except -1 nogil:
        """Precondition: v is the target."""
        cdef double square = v[0] ** 2
        cdef int a, b
        for a in range(count):
            square -= 2 * coefs[a] * self.covariance(self.p, columns[a])
            for b in range(count):
                square += coefs[a] * coefs[b] * self.covariance(columns[a], columns[b])
        v[0] = sqrt(max(square, 0))
        return 0

    cdef int read_gram(self, const int* columns, int start, int stop, double* out,
                       Py_ssize_t ld) except -1 nogil:
        cdef int i, j
        for j in range(start, stop):
            for i in range(j + 1):
                out[j * ld + i] = self.covariance(columns[j], columns[i])
        return 0
