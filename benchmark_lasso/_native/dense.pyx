"""Dense designs, float32 or float64, stored by columns."""

from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.limits cimport INT_MAX
from libc.string cimport memset
from scipy.linalg.cython_blas cimport dgemm, dgemv, dsyrk

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport (
    HAS_WIDE_VECTORS, axpy, column_copy, column_dots, entry, narrow_column, narrow_copy, quad,
    quad_axpy, quad_cross, quad_dots, quad_gram, quad_moments, sum_of,
)

cdef enum:
    # Not a power of two, with which the quarters of a gathered block would collide in the cache.
    GRAM_ROWS = 480      # four columns of a row block stay in the first-level cache
    GRAM_COLUMNS = 48    # and a panel of new columns in the second
    HALVED_ROWS = 4000   # from here on, sweeps wait for memory more than for arithmetic
    BLOCK_ROWS = 8192    # of a vector, which then stays in the second-level cache
# From this many new columns on, BLAS repays packing the old ones.
cdef int BLAS_COLUMNS = 256 if HAS_WIDE_VECTORS else 96


cdef inline void load(ColumnMajor design, quad* q, const int* columns, int first,
                      int count) noexcept nogil:
    """Point q at four exposed columns. Past `count`, the last one repeats."""
    cdef int c, place
    for c in range(4):
        place = min(first + c, count - 1)
        q.x[c], q.shift[c] = design.lines[place], design.mean[columns[place]]


cdef inline int poll_at(Design design, Py_ssize_t line, Py_ssize_t length) except -1 nogil:
    if (line * length) % POLL_ENTRIES >= POLL_ENTRIES - 4 * length:
        design.space.poll()
    return 0


cdef class ColumnMajor(Design):
    """X has contiguous, aligned columns."""

    def __init__(self, X, y, sample_weight, bint centred):
        PyObject_GetBuffer(X, &self.view, PyBUF_STRIDES)
        self.data = <const char*> self.view.buf
        self.itemsize = self.view.itemsize
        self.single = self.itemsize == 4
        self.prepare(self.view.shape[0], self.view.shape[1], y, sample_weight, centred)
        self.spare_bytes = self.n * self.p * self.itemsize // 6
        self.sketch_bytes = max(self.n * self.p * self.itemsize // 5, 1 << 25)
        self.halved = self.n >= HALVED_ROWS
        self.pass_cost = self.p * (1 + self.n * self.itemsize * 0.02)
        self.round_cost = self.pass_cost + self.n  # the residual is written and read too
        self.lines = <const char**> self.space.take(self.p * sizeof(char*))
        with nogil:
            self.arrange()
            self.summarise()

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    def share_passes(self):
        """Leave full passes to BLAS, for its threads, if it can make them as accurately."""
        cdef Py_ssize_t j, ld = self.view.strides[not self.by_rows()] // self.itemsize
        if self.single or not (self.p if self.by_rows() else self.n) <= ld <= INT_MAX:
            return
        if self.by_rows() and self.p < self.n:  # its threads would each read a piece of every row
            return
        for j in range(self.p):  # it cannot centre, and a large mean would cancel
            if self.total_weight * self.mean[j] ** 2 > 16 * self.norm[j] ** 2 > 0:
                return
        self.by_blas = True

    cdef bint by_rows(self) noexcept nogil:
        return False

    cdef int arrange(self) except -1 nogil:
        self.stride = self.view.strides[1]
        return 0

    cdef Py_ssize_t select(self, const int* columns, int count, Py_ssize_t rows) except -1 nogil:
        """Prepare to `expose` these columns. Returns the rows at a time: `rows`, unless zero."""
        return rows or BLOCK_ROWS

    cdef int expose(self, const int* columns, int count, Py_ssize_t row,
                    Py_ssize_t rows) except -1 nogil:
        """Point each of `lines` at contiguous entries of its selected column, from `row` on."""
        cdef int c
        for c in range(count):
            self.lines[c] = self.data + columns[c] * self.stride + row * self.itemsize
        return self.space.poll() if row else 0

    cdef void recentre(self, int j, double offset) noexcept nogil:
        """Move column j's sums from around mean[j], a first guess, to around the true mean."""
        cdef double step = offset * (1 / self.total_weight)
        self.mean[j] += step
        self.norm[j] -= step * offset

    cdef int moments(self, const double* v) except -1 nogil:
        cdef quad q
        cdef double sums[12]
        cdef int first, c, j, quarter = (self.p + 3) // 4
        # A pass takes a column from each quarter of X, so that it reads four unbroken streams.
        for first in range(quarter):
            for c in range(4):
                q.x[c] = self.data + min(first + c * quarter, self.p - 1) * self.stride
                q.shift[c] = entry(q.x[c], self.anchor, self.single) if self.centred else 0
            quad_moments(&q, self.single, self.n, self.weight, v, sums)
            for c in range(4):
                j = min(first + c * quarter, self.p - 1)
                self.mean[j], self.norm[j], self.xty[j] = q.shift[c], sums[4 + c], sums[8 + c]
                if self.centred:
                    self.recentre(j, sums[c])
            poll_at(self, 4 * first, self.n)
        return 0

    cdef int correlate_all(self, const double* v, double* out) except -1 nogil:
        cdef int first, step = 4 * (1 + POLL_ENTRIES // 4 // self.n)
        v = self.scaled(v)
        for first from 0 <= first < self.p by step:
            column_dots(self.data + first * self.stride, self.stride, self.single, self.n,
                        min(step, self.p - first), self.mean + first, v, out + first)
            self.space.poll()
        return 0

    cdef int correlate_by_blas(self, const double* v, double* out) except -1 nogil:
        cdef bint by_rows = self.by_rows()
        cdef int length = self.p if by_rows else self.n, lines = self.n if by_rows else self.p
        cdef int first, count, one = 1, step = 1 + POLL_ENTRIES // length
        cdef int ld = self.view.strides[not by_rows] // self.itemsize
        cdef double unit = 1
        v = self.scaled(v)
        memset(out, 0, self.p * sizeof(double))
        axpy(-sum_of(v, 0, NULL, self.n), self.mean, out, self.p)
        for first from 0 <= first < lines by step:
            count = min(step, lines - first)
            dgemv(<char*> "N" if by_rows else <char*> "T", &length, &count, &unit,
                  <double*> self.data + <Py_ssize_t> first * ld, &ld,
                  <double*> v + by_rows * first, &one, &unit, out + (not by_rows) * first, &one)
            self.space.poll()
        return 0

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        cdef quad q
        cdef double sums[4]
        cdef int first, c
        cdef Py_ssize_t row, rows, step
        if columns == NULL:
            return self.correlate_by_blas(v, out) if self.by_blas else self.correlate_all(v, out)
        v = self.scaled(v)
        memset(out, 0, count * sizeof(double))
        step = self.select(columns, count, 0)
        for row from 0 <= row < self.n by step:
            rows = min(step, self.n - row)
            self.expose(columns, count, row, rows)
            for first in range(0, count, 4):
                load(self, &q, columns, first, count)
                quad_dots(&q, self.single, rows, v + row, sums)
                for c in range(min(4, count - first)):
                    out[first + c] += sums[c]
                poll_at(self, first, rows)
        return 0

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        cdef quad q
        cdef double a[4]
        cdef int first, c
        cdef Py_ssize_t row, rows, step = self.select(columns, count, 0)
        for row from 0 <= row < self.n by step:
            rows = min(step, self.n - row)
            self.expose(columns, count, row, rows)
            for first in range(0, count, 4):
                load(self, &q, columns, first, count)
                for c in range(4):
                    a[c] = -coefs[first + c] if first + c < count else 0
                quad_axpy(&q, self.single, rows, a, v + row)
        return 0

    cdef int sketch(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        cdef Py_ssize_t row, rows, step = self.select(columns, count, 0)
        cdef int c
        for row from 0 <= row < self.n by step:
            rows = min(step, self.n - row)
            self.expose(columns, count, row, rows)
            for c in range(count):
                narrow_copy(self.lines[c], self.single, self.mean[columns[c]], self.scale,
                            1 / self.norm[columns[c]], row, rows, out[c])
        return 0

    cdef int pack(self, const int* columns, int start, int stop, int rows,
                  const double* factor) except -1 nogil:
        """Copy exposed columns, centred and times `factor` by row, into `panel`, end to end."""
        cdef Py_ssize_t c, size = (stop - start) * <Py_ssize_t> rows
        if size > self.panel_size:
            self.space.release(self.panel)
            self.panel = self.space.doubles_to_fill(2 * size)
            self.panel_size = 2 * size
        for c in range(start, stop):
            column_copy(self.lines[c], self.single, self.mean[columns[c]], factor, rows,
                        self.panel + (c - start) * rows)
        return 0

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t row, j
        cdef int rows
        for j in range(start, stop):
            memset(out + j * ld, 0, stop * sizeof(double))
        self.select(columns, stop, GRAM_ROWS)
        for row from 0 <= row < self.n by GRAM_ROWS:
            rows = min(<Py_ssize_t> GRAM_ROWS, self.n - row)
            self.expose(columns, stop, row, rows)
            if stop - start >= BLAS_COLUMNS:
                self.add_packed_products(columns, start, stop, row, rows, out, ld)
            else:
                for j from start <= j < stop by GRAM_COLUMNS:
                    self.add_products(columns, j, min(j + GRAM_COLUMNS, stop), row, rows, out, ld)
        return self.space.poll()

    cdef int add_packed_products(self, const int* columns, int start, int stop, Py_ssize_t row,
                                 int rows, double* out, int ld) except -1 nogil:
        cdef int new = stop - start
        cdef double one = 1
        self.pack(columns, 0, stop, rows, self.scale + row if self.scale else NULL)
        cdef double* fresh = self.panel + <Py_ssize_t> start * rows
        out += <Py_ssize_t> start * ld
        if start:
            dgemm("T", "N", &start, &new, &rows, &one, self.panel, &rows, fresh, &rows, &one,
                  out, &ld)
        dsyrk("U", "T", &new, &rows, &one, fresh, &rows, &one, out + start, &ld)
        return 0

    cdef int add_products(self, const int* columns, int start, int stop, Py_ssize_t row,
                          int rows, double* out, Py_ssize_t ld) except -1 nogil:
        """Reads the old columns where they are, which wins while the new ones are few."""
        cdef quad q
        cdef const double* new[GRAM_COLUMNS]
        cdef int first, later, j
        # One factor need not be centred, unless its mean would magnify the other's rounding.
        cdef bint in_place = not self.single and self.weight == NULL
        for j in range(stop):
            in_place &= self.n * self.mean[columns[j]] ** 2 <= self.norm[columns[j]] ** 2
        if not in_place:
            self.pack(columns, start, stop, rows, self.weight + row if self.weight else NULL)
        for j in range(stop - start):
            new[j] = <const double*> self.lines[start + j] if in_place else self.panel + j * rows
        for first in range(0, stop, 4):
            load(self, &q, columns, first, stop)
            later = max(start, first)
            if start <= first <= stop - 4 and self.weight == NULL:  # half of it is a mirror image
                quad_gram(&q, self.single, rows, out + first * ld + first, ld)
                later += 4
            quad_cross(&q, min(4, stop - first), self.single, rows, new + (later - start),
                       stop - later, out + later * ld + first, ld)
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        return count * (12 + 1.1 * self.pass_cost / self.p)

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        return count * (2 + 0.06 * self.n)
