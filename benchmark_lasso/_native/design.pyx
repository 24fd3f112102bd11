"""The one view of X that every solver uses."""

from libc.math cimport sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.vector cimport centre, dot, narrow_column, sum_of
from benchmark_lasso._native.workspace cimport Workspace


cdef class Design:
    """The matrix S (X - 1 mean') and the target S (y - mean), with S = sqrt(sample weights).

    X and y are read in place and never centred or copied. Without an intercept the means are zero.
    Non-finite data shows as a non-finite `largest_norm` or `target_norm`.
    """

    cdef int prepare(self, Py_ssize_t n, Py_ssize_t p, y, sample_weight, bint centred) except -1:
        cdef Py_ssize_t i
        self.space = Workspace.__new__(Workspace)
        self.n, self.p, self.centred, self.total_weight = n, p, centred, n
        self.scratch = self.space.doubles_to_fill(n)
        self.y, self.weight = y, self.space.copy(sample_weight)
        self.mean = self.space.doubles_to_fill(p)
        self.norm = self.space.doubles_to_fill(p)
        self.xty = self.space.doubles_to_fill(p)
        if self.weight:
            self.scale = self.space.doubles_to_fill(n)
            self.total_weight = 0
            for i in range(n):
                self.scale[i] = sqrt(self.weight[i])
                self.total_weight += self.weight[i]
                if self.weight[i] > self.weight[self.anchor]:
                    self.anchor = i
        return 0

    cdef int summarise(self) except -1 nogil:
        """Centre the target, then get the means, the norms and X'y in one pass over X."""
        cdef Py_ssize_t i, n = self.n
        cdef double* y = self.take_vector()
        cdef double top = 0, top_xty = 0, everything = 0
        if self.centred:
            # Measured from one of its own entries, a large offset cancels exactly.
            self.target_anchor = self.y[self.anchor]
            self.target_offset = (sum_of(&self.y[0], self.target_anchor, self.weight, n)
                                  / self.total_weight)
            self.target_mean = self.target_anchor + self.target_offset
        self.write_target(y)
        self.target_norm = sqrt(dot(y, y, n))
        self.moments(self.scaled(y))
        self.unclaimed = y
        for i in range(self.p):
            everything += self.norm[i]
            top = max(top, self.norm[i])
            top_xty = max(top_xty, abs(self.xty[i]))
        for i in range(self.p):
            self.norm[i] = sqrt(max(self.norm[i], 0))
        self.largest_norm = sqrt(top) + 0 * everything  # max() would lose a NaN
        self.largest_xty = top_xty
        return 0

    def summary(self, double[:, ::1] out):
        """Write three rows: the means, the norms and X'y."""
        memcpy(&out[0, 0], self.mean, self.p * sizeof(double))
        memcpy(&out[1, 0], self.norm, self.p * sizeof(double))
        memcpy(&out[2, 0], self.xty, self.p * sizeof(double))

    cdef double* take_vector(self) except NULL nogil:
        """n doubles: the first time, those that `summarise` has already paid for."""
        cdef double* vector = self.unclaimed
        self.unclaimed = NULL
        return vector if vector else self.space.doubles_to_fill(self.n)

    cdef void write_target(self, double* out) noexcept nogil:
        centre(&self.y[0], self.target_anchor, self.target_offset, self.scale, self.n, out)

    cdef const double* scaled(self, const double* v) noexcept nogil:
        """S v, valid until the next call on this design."""
        cdef Py_ssize_t i
        if self.scale == NULL:
            return v
        for i in range(self.n):
            self.scratch[i] = self.scale[i] * v[i]
        return self.scratch

    cdef int subtract(self, const int* columns, const double* coefs, int count,
                      double* v) except -1 nogil:
        """v -= the combination of these columns."""
        cdef Py_ssize_t i
        if self.scale == NULL:
            return self.accumulate(columns, coefs, count, v)
        memset(self.scratch, 0, self.n * sizeof(double))
        self.accumulate(columns, coefs, count, self.scratch)
        for i in range(self.n):
            v[i] += self.scale[i] * self.scratch[i]
        return 0

    cdef int moments(self, const double* v) except -1 nogil:
        """Fill `mean`, `norm` with the squared norms, and `xty` with (X - 1 mean')' v."""

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        """out[i] = column i of `columns` (of the design, if NULL) times v."""

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        """`subtract`, without the factor S."""

    cdef int subtract_and_correlate(self, const int* columns, const double* coefs, int count,
                                    double* v, double* products) except -1 nogil:
        """`subtract`. If X'v then comes at little more cost, write it too and return True."""
        self.subtract(columns, coefs, count, v)
        return False

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        """out[j ld + i] = columns[i] . columns[j], for i <= j and start <= j < stop.

        Entries with j < i < stop may be overwritten.
        """

    cdef int hold(self, const int* columns, int count) except -1 nogil:
        """Announce the columns in use, which will be read again and again."""

    cdef Py_ssize_t sketch_size(self, int j) noexcept nogil:
        """How many entries `sketch` writes. n means a dense column."""
        return self.n

    cdef int sketch(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        """Write these columns, each over its norm."""

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        """Of `correlate` on these columns."""

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        """Of the products of these columns with one more."""
