"""The data of a problem, and what one pass tells of it. Neither class changes after that pass."""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport sqrt

from benchmark_lasso._native.kernels.vector cimport sum_of
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.runtime.workspace cimport Workspace


@cython.final
cdef class Matrix:
    """S (X - 1 mean') F, with S = sqrt(sample weights) and F the standardising factors.

    X is read in place, and never centred or copied. Without an intercept the means are zero. The
    first design that is made on it measures it; threads and further targets may then share it.
    """

    def __cinit__(self, X, Py_ssize_t n, int p, sample_weight, bint centred, bint standardised):
        cdef Py_ssize_t i
        self.X, self.space = X, Workspace.__new__(Workspace)
        self.n, self.p, self.total_weight = n, p, n
        self.centred, self.standardised = centred, standardised
        self.weight = self.space.copy(sample_weight, n)
        self.mean = self.space.doubles_to_fill(p)
        self.norm = self.stored_norm = self.space.doubles_to_fill(p)
        if self.weight:
            self.root_weight = self.space.doubles_to_fill(n)
            self.total_weight = 0
            for i in range(n):
                self.root_weight[i] = sqrt(self.weight[i])
                self.total_weight += self.weight[i]
                if self.weight[i] > self.weight[self.anchor]:
                    self.anchor = i

    def write_spreads(self, out):
        """The root mean square of each column as it is stored, around its mean."""
        cdef double* spreads = doubles_of(out, self.p)
        for j in range(self.p):
            spreads[j] = self.stored_norm[j] / sqrt(self.total_weight)

    cdef int finish(self) except -1 nogil:
        """Precondition: `mean` is filled, and `stored_norm` holds the squared norms."""
        cdef double* norm = self.stored_norm
        cdef double top = 0, everything = 0, unit = sqrt(self.total_weight)
        cdef int j
        for j in range(self.p):
            everything += norm[j]
            top = max(top, norm[j])
        for j in range(self.p):
            norm[j] = sqrt(max(norm[j], 0))
        self.largest_norm = sqrt(top) + 0 * everything  # max() would lose a NaN
        if self.standardised:
            self.factor = self.space.doubles_to_fill(self.p)
            self.norm = self.space.doubles_to_fill(self.p)
            for j in range(self.p):  # a column that varies only by rounding is left out
                self.norm[j] = unit * (norm[j] > 2 * DBL_EPSILON * unit * abs(self.mean[j]))
                self.factor[j] = unit / norm[j] if self.norm[j] else 0
        self.is_measured = True
        return 0


@cython.final
cdef class Target:
    """S (y - mean). The design that it is made for fills in `norm` and the products with X."""

    def __cinit__(self, Matrix matrix, y):
        self.array, self.y = y, doubles_of(y, matrix.n)
        if matrix.centred:
            # Measured from one of its own entries, a large offset cancels exactly.
            self.anchor = self.y[matrix.anchor]
            self.offset = sum_of(self.y, self.anchor, matrix.weight, matrix.n) / matrix.total_weight
            self.mean = self.anchor + self.offset
