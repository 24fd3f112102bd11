"""One solve's view of a matrix and a target, with the memory and threads that it reads them by."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from benchmark_lasso._native.costs cimport costs
from benchmark_lasso._native.kernels.narrow cimport narrow_column
from benchmark_lasso._native.kernels.vector cimport centre, dot
from benchmark_lasso._native.matrix.matrix cimport Matrix, Target
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.runtime.threads cimport Threads
from benchmark_lasso._native.runtime.workspace cimport Workspace


cdef class Design:
    """A layout subclasses this, and implements the `read_` methods on X - 1 mean'.

    The square roots of the sample weights and the standardising factors are applied here, unless a
    method says otherwise. A list of `columns` that is NULL means all of them. Non-finite data shows
    as a non-finite `largest_stored_norm` or `target_norm`.
    """

    def __init__(self, Matrix matrix, y, int threads, products=None):
        """`products` is X'Wy, centred but not standardised. It saves a further target's pass."""
        self.matrix, self.target = matrix, Target.__new__(Target, matrix, y)
        self.n, self.p = matrix.n, matrix.p
        self.space, self.threads = Workspace.__new__(Workspace), Threads.__new__(Threads, threads)
        self.residual = self.space.doubles_to_fill(self.n)
        self.target.xty = self.space.doubles_to_fill(self.p)
        if matrix.weight:
            self.weighted = self.space.doubles_to_fill(self.n)
        if matrix.standardised:
            self.rescaled = self.space.doubles(self.p)
        self.has_rows, self.shadow_cost = True, INFINITY
        self.open()
        cdef const double* known = doubles_of(products, self.p)
        with nogil:
            self.measure(known)

    cdef int measure(self, const double* known) except -1 nogil:
        """One pass gives X'y, and the means and norms if they are not known yet."""
        cdef double* xty = self.target.xty
        cdef double top = 0
        cdef int j
        self.write_target(self.residual)
        self.target.norm = sqrt(dot(self.residual, self.residual, self.n))
        if self.matrix.is_measured and known:
            memcpy(xty, known, self.p * sizeof(double))
            self.apply_factors(NULL, self.p, xty)
        elif self.matrix.is_measured:
            self.correlate(NULL, self.p, self.residual, xty)
        else:
            self.counters.passes += 1
            self.read_moments(self.times_root_weight(self.residual), xty)
            self.matrix.finish()
            self.apply_factors(NULL, self.p, xty)
        for j in range(self.p):
            top = max(top, abs(xty[j]))
        self.norm, self.target.largest_xty = self.matrix.norm, top
        self.largest_norm = (sqrt(self.matrix.total_weight) if self.matrix.standardised
                             else self.matrix.largest_norm)
        return 0

    @property
    def target_norm(self):
        return self.target.norm

    @property
    def largest_xty(self):
        return self.target.largest_xty

    @property
    def largest_stored_norm(self):
        return self.matrix.largest_norm

    def summary(self, out):
        """Write three rows: the means, the norms and X'y."""
        cdef double* rows = doubles_of(out, 3 * <Py_ssize_t> self.p)
        cdef size_t size = self.p * sizeof(double)
        memcpy(rows, self.matrix.mean, size)
        memcpy(rows + self.p, self.norm, size)
        memcpy(rows + self.p + self.p, self.target.xty, size)

    def count(self):
        """The counters so far, in the order of `Counters`."""
        cdef const long long* counts = <const long long*> &self.counters
        return [counts[i] for i in range(sizeof(Counters) // sizeof(long long))]

    def share_gram(self, int targets):
        """Store the whole Gram matrix in `matrix`, if it costs less than a round for each target.

        Precondition: no other design is using the matrix yet.
        """
        cdef int j
        if self.p > GRAM_LIMIT // 2 or (0.5 * self.p * self.gram_cost(NULL, self.p)
                                        > 3 * targets * self.round_cost):
            return
        cdef int* columns = self.space.ints(self.p)
        cdef double* gram = self.matrix.space.doubles_to_fill(self.p * self.p)
        for j in range(self.p):
            columns[j] = j
        with nogil:
            self.gram(columns, 0, self.p, gram, self.p)
        self.matrix.gram = gram

    cdef void write_target(self, double* out) noexcept nogil:
        centre(self.target.y, self.target.anchor, self.target.offset, self.matrix.root_weight,
               self.n, out)

    cdef const double* times_root_weight(self, const double* v) noexcept nogil:
        """Valid until the next call on this design."""
        if self.matrix.weight == NULL:
            return v
        centre(v, 0, 0, self.matrix.root_weight, self.n, self.weighted)
        return self.weighted

    cdef const double* in_stored_units(self, const int* columns, const double* coefs,
                                       int count) noexcept nogil:
        """Coefficients for the columns as they are stored, valid until the next call."""
        if not self.matrix.standardised:
            return coefs
        memcpy(self.rescaled, coefs, count * sizeof(double))
        self.apply_factors(columns, count, self.rescaled)
        return self.rescaled

    cdef void apply_factors(self, const int* columns, int count, double* values) noexcept nogil:
        cdef int c
        if self.matrix.standardised:
            for c in range(count):
                values[c] *= self.matrix.factor[columns[c] if columns else c]

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        """out[i] = columns[i] . v"""
        self.counters.passes += columns == NULL
        self.counters.columns_read += count if columns else 0
        self.read_products(columns, count, self.times_root_weight(v), out)
        self.apply_factors(columns, count, out)
        return 0

    cdef int subtract(self, const int* columns, const double* coefs, int count,
                      double* v) except -1 nogil:
        """v -= the combination of these columns."""
        cdef Py_ssize_t i
        self.counters.columns_read += count
        coefs = self.in_stored_units(columns, coefs, count)
        if self.matrix.weight == NULL:
            return self.read_combination(columns, coefs, count, v)
        memset(self.weighted, 0, self.n * sizeof(double))
        self.read_combination(columns, coefs, count, self.weighted)
        for i in range(self.n):
            v[i] += self.matrix.root_weight[i] * self.weighted[i]
        return 0

    cdef int subtract_and_correlate(self, const int* columns, const double* coefs, int count,
                                    double* v, double* products) except -1 nogil:
        """`subtract`. If X'v then comes at little more cost, write it too and return True."""
        if not self.read_fused(columns, self.in_stored_units(columns, coefs, count), count, v,
                               products):
            self.subtract(columns, coefs, count, v)
            return False
        self.counters.passes += 1
        self.apply_factors(NULL, self.p, products)
        return True

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        """out[j ld + i] = columns[i] . columns[j], for i <= j and start <= j < stop.

        Entries with j < i < stop may be overwritten.
        """
        cdef Py_ssize_t i, j
        if self.matrix.gram:
            for j in range(start, stop):
                for i in range(j + 1):
                    out[j * ld + i] = self.matrix.gram[max(columns[i], columns[j]) * self.p
                                                       + min(columns[i], columns[j])]
            return 0
        self.counters.gram_entries += (stop - start) * (<long long> start + stop + 1) // 2
        self.read_gram(columns, start, stop, out, ld)
        for j in range(start, stop if self.matrix.standardised else 0):
            for i in range(j + 1):
                out[j * ld + i] *= self.matrix.factor[columns[i]] * self.matrix.factor[columns[j]]
        return 0

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        """Of the products of these columns with one more."""
        return count * costs.gram_entry if self.matrix.gram else self.read_gram_cost(columns, count)

    cdef int open(self) except -1:
        """Get at the entries of `matrix.X`, and set the costs."""
        raise NotImplementedError

    cdef int read_moments(self, const double* v, double* products) except -1 nogil:
        """Fill the matrix's `mean`, and its `stored_norm` with squares. Also `read_products`."""
        raise NotImplementedError

    cdef int read_products(self, const int* columns, int count, const double* v,
                           double* out) except -1 nogil:
        raise NotImplementedError

    cdef int read_combination(self, const int* columns, const double* coefs, int count,
                              double* v) except -1 nogil:
        raise NotImplementedError

    cdef int read_gram(self, const int* columns, int start, int stop, double* out,
                       Py_ssize_t ld) except -1 nogil:
        """As `gram`, with the sample weights."""
        raise NotImplementedError

    cdef int read_narrow(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        """Write these columns, weighted and of unit norm, in the forms that their headers give."""
        raise NotImplementedError

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        """Of `correlate` on these columns."""
        return 0

    cdef double read_gram_cost(self, const int* columns, int count) noexcept nogil:
        return 0

    cdef int read_fused(self, const int* columns, const double* coefs, int count, double* v,
                        double* products) except -1 nogil:
        """`subtract_and_correlate` in one pass, with the sample weights; or return False."""
        return False

    cdef int read_shadow(self, Py_ssize_t length, uint32_t* words, float* steps) except -1 nogil:
        """Write the 8-bit copy of all columns, weighted. Needed only if `shadow_cost` is set."""
        raise NotImplementedError

    cdef int hold(self, const int* columns, int count) except -1 nogil:
        """Announce the columns in use, which will be read again and again."""
        return 0

    cdef Py_ssize_t narrow_size(self, int j) noexcept nogil:
        """How many entries `read_narrow` writes. n means a dense column."""
        return self.n
