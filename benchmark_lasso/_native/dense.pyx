"""Dense designs, float32 or float64, stored by columns or by rows."""

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memcpy, memset
from scipy.linalg.cython_blas cimport dgemm, dsyrk

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport (
    column_copy, entry, narrow_column, narrow_copy, quad, quad_axpy, quad_dots, quad_dots2,
    quad_moments, quad_row_moments,
)

cdef enum:
    GRAM_ROWS = 512      # four columns of a row block stay in the first-level cache
    GRAM_COLUMNS = 48    # and a panel of new columns in the second
    BLAS_COLUMNS = 96    # from here on, BLAS repays packing the old columns
    POLL_ENTRIES = 1 << 24
    SMALL_CACHE_BYTES = 3 << 23


cdef class ColumnMajor(Design):
    """X has contiguous, aligned columns."""

    cdef Py_buffer view
    cdef const char* data
    cdef Py_ssize_t stride, itemsize
    cdef bint single
    cdef double* panel
    cdef Py_ssize_t panel_size

    def __init__(self, X, y, sample_weight, bint centred):
        PyObject_GetBuffer(X, &self.view, PyBUF_STRIDES)
        self.data = <const char*> self.view.buf
        self.itemsize = self.view.itemsize
        self.single = self.itemsize == 4
        self.prepare(self.view.shape[0], self.view.shape[1], y, sample_weight, centred)
        self.spare_bytes = self.n * self.p * self.itemsize // 6
        self.pass_cost = self.p * (1 + self.n * self.itemsize * 0.02)
        with nogil:
            self.arrange()
            self.summarise()

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef int arrange(self) except -1 nogil:
        self.stride = self.view.strides[1]
        return 0

    cdef const char* column(self, int j) noexcept nogil:
        return self.data + j * self.stride

    cdef bint contiguous(self, const int* columns, int count) noexcept nogil:
        """Whether `column` gives each of these."""
        return True

    cdef void load(self, quad* q, const int* columns, int first, int count,
                   Py_ssize_t row) noexcept nogil:
        """Point q at four columns, from `row` on. Past `count`, the last one repeats."""
        cdef int c, j
        for c in range(4):
            j = columns[min(first + c, count - 1)]
            q.x[c] = self.column(j) + row * self.itemsize
            q.shift[c] = self.mean[j]

    @cython.final
    cdef inline int poll_at(self, Py_ssize_t line, Py_ssize_t length) except -1 nogil:
        if (line * length) % POLL_ENTRIES >= POLL_ENTRIES - 4 * length:
            self.space.poll()
        return 0

    @cython.final
    cdef inline void recentre(self, int j, double offset) noexcept nogil:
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
            self.poll_at(4 * first, self.n)
        return 0

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        cdef quad q
        cdef double sums[4]
        cdef int first, c, j, quarter = (count + 3) // 4
        v = self.scaled(v)
        if columns == NULL:
            for first in range(quarter):
                for c in range(4):
                    j = min(first + c * quarter, count - 1)
                    q.x[c], q.shift[c] = self.data + j * self.stride, self.mean[j]
                quad_dots(&q, self.single, self.n, v, sums)
                for c in range(4):
                    out[min(first + c * quarter, count - 1)] = sums[c]
                self.poll_at(4 * first, self.n)
            return 0
        for first in range(0, count, 4):
            self.load(&q, columns, first, count, 0)
            quad_dots(&q, self.single, self.n, v, sums)
            for c in range(min(4, count - first)):
                out[first + c] = sums[c]
            self.poll_at(first, self.n)
        return 0

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        cdef quad q
        cdef double a[4]
        cdef int first, c
        for first in range(0, count, 4):
            self.load(&q, columns, first, count, 0)
            for c in range(4):
                a[c] = -coefs[first + c] if first + c < count else 0
            quad_axpy(&q, self.single, self.n, NULL, a, v)
        return 0

    cdef void sketch(self, int j, narrow_column* out) noexcept nogil:
        narrow_copy(self.column(j), self.single, self.mean[j], self.scale, 1 / self.norm[j], self.n,
                    out.values)

    cdef int pack(self, const int* columns, int count, Py_ssize_t row, int rows,
                  const double* factor) except -1 nogil:
        """Copy a block, centred and times `factor` by row, into `panel`, column after column."""
        cdef Py_ssize_t c
        self.reserve_panel((count + 1) * <Py_ssize_t> rows)
        for c in range(count):
            column_copy(self.column(columns[c]) + row * self.itemsize, self.single,
                        self.mean[columns[c]], factor + row if factor else NULL, rows,
                        self.panel + c * rows)
        return 0

    cdef int reserve_panel(self, Py_ssize_t size) except -1 nogil:
        if size > self.panel_size:
            self.space.release(self.panel)
            self.panel = self.space.doubles(2 * size)
            self.panel_size = 2 * size
        return 0

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        cdef bint use_blas = stop - start >= BLAS_COLUMNS or not self.contiguous(columns, stop)
        cdef Py_ssize_t row, j
        cdef int rows
        for j in range(start, stop):
            memset(out + j * ld, 0, stop * sizeof(double))
        for row from 0 <= row < self.n by GRAM_ROWS:
            rows = min(<Py_ssize_t> GRAM_ROWS, self.n - row)
            if use_blas:
                self.add_packed_products(columns, start, stop, row, rows, out, ld)
            else:
                for j from start <= j < stop by GRAM_COLUMNS:
                    self.add_products(columns, j, min(j + GRAM_COLUMNS, stop), row, rows, out, ld)
            if stop > 32:
                self.space.poll()
        return 0

    cdef int add_packed_products(self, const int* columns, int start, int stop, Py_ssize_t row,
                                 int rows, double* out, int ld) except -1 nogil:
        cdef int new = stop - start
        cdef double one = 1
        self.pack(columns, stop, row, rows, self.scale)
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
        cdef double sums[8]
        cdef const double* new[GRAM_COLUMNS]
        cdef int first, j, c
        # One factor need not be centred, unless its mean would magnify the other's rounding.
        cdef bint in_place = not self.single and self.weight == NULL
        for j in range(stop):
            in_place &= self.n * self.mean[columns[j]] ** 2 <= self.norm[columns[j]] ** 2
        if not in_place:
            self.pack(columns + start, stop - start, row, rows, self.weight)
        for j in range(stop - start):
            new[j] = (<const double*> self.column(columns[start + j]) + row if in_place
                      else self.panel + j * rows)
        for first in range(0, stop, 4):
            self.load(&q, columns, first, stop, row)
            for j in range(max(start, first), stop, 2):
                if j + 1 < stop:
                    quad_dots2(&q, self.single, rows, new[j - start],
                               new[j + 1 - start] - new[j - start], sums)
                else:
                    quad_dots(&q, self.single, rows, new[j - start], sums)
                for c in range(min(4, stop - first)):
                    out[j * ld + first + c] += sums[c]
                    if j + 1 < stop:
                        out[(j + 1) * ld + first + c] += sums[4 + c]
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        return count * (12 + 1.1 * self.pass_cost / self.p)

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        return count * (2 + 0.06 * self.n)


cdef class RowMajor(ColumnMajor):
    """X has contiguous, aligned rows. Columns in use get contiguous copies, within a budget."""

    cdef char** copies
    cdef int* copied
    cdef char* cache
    cdef int n_copied, capacity

    cdef int arrange(self) except -1 nogil:
        cdef Py_ssize_t small = SMALL_CACHE_BYTES // (self.n * self.itemsize)
        self.stride = self.view.strides[0]
        self.copies = <char**> self.space.zeroed(self.p * sizeof(char*))
        self.copied = self.space.ints(self.p)
        self.capacity = min(<Py_ssize_t> self.p, max(small, self.p // 10))
        return 0

    cdef const char* column(self, int j) noexcept nogil:
        return self.copies[j]

    cdef bint contiguous(self, const int* columns, int count) noexcept nogil:
        cdef int c
        for c in range(count):
            if self.copies[columns[c]] == NULL:
                return False
        return True

    cdef int hold(self, const int* columns, int count) except -1 nogil:
        cdef int c, first, missing = 0
        cdef Py_ssize_t size = self.n * self.itemsize
        if count > self.capacity:
            return False
        for c in range(count):
            missing += self.copies[columns[c]] == NULL
        if self.n_copied + missing > self.capacity:
            for c in range(self.n_copied):
                self.copies[self.copied[c]] = NULL
            self.n_copied = 0
        if self.cache == NULL:
            self.cache = <char*> self.space.take(self.capacity * size)
        first = self.n_copied
        for c in range(count):
            if self.copies[columns[c]] == NULL:
                self.copies[columns[c]] = self.cache + self.n_copied * size
                self.copied[self.n_copied] = columns[c]
                self.n_copied += 1
        self.copy_columns(first)
        return True

    cdef int copy_columns(self, int first) except -1 nogil:
        cdef Py_ssize_t row, i, n = self.n, stride = self.stride
        cdef int c
        cdef const char* source
        cdef char* copy
        for row in range(0, n, 32):  # neighbouring columns then find their lines still cached
            for c in range(first, self.n_copied):
                source = self.data + self.copied[c] * self.itemsize
                copy = self.cache + c * n * self.itemsize
                if self.single:
                    for i in range(row, min(row + 32, n)):
                        (<float*> copy)[i] = (<const float*> (source + i * stride))[0]
                else:
                    for i in range(row, min(row + 32, n)):
                        (<double*> copy)[i] = (<const double*> (source + i * stride))[0]
        return 0

    cdef void sketch(self, int j, narrow_column* out) noexcept nogil:
        cdef Py_ssize_t i
        if self.copies[j]:
            ColumnMajor.sketch(self, j, out)
            return
        for i in range(self.n):
            self.scratch[i] = entry(self.data + i * self.stride, j, self.single)
        narrow_copy(self.scratch, False, self.mean[j], self.scale, 1 / self.norm[j], self.n,
                    out.values)

    cdef void load_rows(self, quad* q, Py_ssize_t first, const double* v,
                        double* values) noexcept nogil:
        """Point q at four rows, and take their entries of v (of ones, if NULL); 0 past n."""
        cdef int c
        for c in range(4):
            q.x[c] = self.data + min(first + c, self.n - 1) * self.stride
            values[c] = 0 if first + c >= self.n else v[first + c] if v else 1

    cdef int moments(self, const double* v) except -1 nogil:
        cdef quad q
        cdef double weights[4]
        cdef double values[4]
        cdef double* offset = self.space.doubles(self.p)
        cdef const char* anchor = self.data + self.anchor * self.stride
        cdef Py_ssize_t first
        cdef int j
        for j in range(self.p):
            self.mean[j] = entry(anchor, j, self.single) if self.centred else 0
            offset[j] = self.norm[j] = self.xty[j] = 0
        for first in range(0, self.n, 4):
            self.load_rows(&q, first, self.weight, weights)
            self.load_rows(&q, first, v, values)
            quad_row_moments(&q, self.single, self.p, self.mean, weights, values, offset,
                             self.norm, self.xty)
            self.poll_at(first, self.p)
        if self.centred:
            for j in range(self.p):
                self.recentre(j, offset[j])
        self.space.release(offset)
        return 0

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        cdef quad q
        cdef double values[4]
        cdef double total
        cdef Py_ssize_t first
        cdef int c, i, j
        if columns and self.contiguous(columns, count):
            return ColumnMajor.correlate(self, columns, count, v, out)
        v = self.scaled(v)
        memset(out, 0, count * sizeof(double))
        for first in range(0, self.n, 4):
            self.load_rows(&q, first, v, values)
            if columns == NULL:
                quad_axpy(&q, self.single, count, self.mean, values, out)
            else:
                for c in range(count):
                    j, total = columns[c], 0
                    for i in range(4):
                        total += values[i] * (entry(q.x[i], j, self.single) - self.mean[j])
                    out[c] += total
            self.poll_at(first, count)
        return 0

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        cdef quad q
        cdef double sums[4]
        cdef Py_ssize_t first
        cdef int c, i, j
        if self.contiguous(columns, count):
            return ColumnMajor.accumulate(self, columns, coefs, count, v)
        for first in range(0, self.n, 4):
            self.load_rows(&q, first, v, sums)
            for c in range(count):
                j = columns[c]
                for i in range(4):
                    sums[i] -= coefs[c] * (entry(q.x[i], j, self.single) - self.mean[j])
            memcpy(v + first, sums, min(4, self.n - first) * sizeof(double))
        return 0

    cdef int pack(self, const int* columns, int count, Py_ssize_t row, int rows,
                  const double* factor) except -1 nogil:
        cdef Py_ssize_t first, c, i
        cdef int j
        if self.contiguous(columns, count):
            return ColumnMajor.pack(self, columns, count, row, rows, factor)
        self.reserve_panel(count * <Py_ssize_t> rows)
        for first in range(0, rows, 8):
            for c in range(count):
                j = columns[c]
                for i in range(first, min(first + 8, rows)):
                    self.panel[c * rows + i] = (factor[row + i] if factor else 1) * (
                        entry(self.data + (row + i) * self.stride, j, self.single) - self.mean[j])
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        return count * 1.5 * self.n  # each entry brings a whole cache line
