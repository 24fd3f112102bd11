"""Dense designs stored by rows, as NumPy stores them by default."""

cimport cython
from libc.math cimport sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.dense cimport POLL_ENTRIES, ColumnMajor
from benchmark_lasso._native.ranking cimport keep_largest
from benchmark_lasso._native.vector cimport entry


cdef extern from "rows.h" nogil:
    ctypedef struct row_matrix:
        const char* data
        Py_ssize_t stride
        Py_ssize_t n
        Py_ssize_t p
        bint single

    void row_moments(const row_matrix*, Py_ssize_t, Py_ssize_t, const double*, const double*,
                     const double*, double*, double*, double*)
    void row_products(const row_matrix*, Py_ssize_t, Py_ssize_t, const double*, const double*,
                      const double*, double*, double*)
    void gather_columns(const row_matrix*, Py_ssize_t, Py_ssize_t, const int*, int, char*,
                        Py_ssize_t)

cdef enum:
    GATHERED_ENTRIES = 1 << 15  # at a time: they stay in the second-level cache
    SMALL_CACHE_BYTES = 3 << 23
cdef double LINE_COST = 1.5  # of a gathered entry, which brings a whole cache line


cdef inline Py_ssize_t padded(Py_ssize_t size) noexcept nogil:
    """An odd count of cache lines, which keeps neighbouring columns from colliding."""
    return (size + 63) // 64 * 64 | 64


@cython.final
cdef class RowMajor(ColumnMajor):
    """X has contiguous, aligned rows.

    Columns are gathered into a window, a block of rows at a time. While those in use are few,
    whatever is gathered is also kept in a cache.
    """

    cdef row_matrix matrix
    cdef Py_ssize_t groups, groups_per_poll

    cdef char* cache    # NULL while the columns in use are too many
    cdef char** copies  # by column
    cdef int* slots     # of the cache: `n_copied` in use, then the free ones
    cdef int* owner     # the column in each of those
    cdef int n_copied, capacity
    cdef Py_ssize_t slot_size

    # The listed columns that have no copy, in increasing order, and their places in the list.
    cdef int* missing
    cdef int* places
    cdef int n_missing
    cdef double* by_column
    cdef char* window
    cdef Py_ssize_t window_size

    cdef bint by_rows(self) noexcept nogil:
        return True

    cdef int arrange(self) except -1 nogil:
        self.matrix = row_matrix(self.data, self.view.strides[0], self.n, self.p, self.single)
        self.groups, self.groups_per_poll = self.n // 4 + 1, 1 + POLL_ENTRIES // 4 // self.p
        self.copies = <char**> self.space.zeroed(self.p * sizeof(char*))
        self.owner = self.space.ints(self.p)
        self.slots = self.space.ints(self.p)
        self.slot_size = padded(self.n * self.itemsize)
        self.missing = self.space.ints(self.p)
        self.places = self.space.ints(self.p)
        self.by_column = self.space.doubles(self.p)
        # A round admits about 2 sqrt(p) columns.
        self.gather_cost = min(2 * sqrt(self.p) * LINE_COST * self.n, 1.3 * self.pass_cost)
        self.round_cost += self.gather_cost
        # With more than half of the columns, a pass over the rows costs no more than their copies.
        self.capacity = max(self.p // 10, min(self.p // 2, SMALL_CACHE_BYTES // self.slot_size))
        return 0

    cdef void list_missing(self, const int* columns, int count) noexcept nogil:
        """Sorted, since a row is read two or three times faster in order."""
        cdef int c, missing = 0
        for c in range(count):
            self.places[missing], self.by_column[missing] = c, -columns[c]
            missing += self.copies[columns[c]] == NULL
        self.n_missing = keep_largest(self.by_column, self.places, missing, missing)
        for c in range(missing):
            self.missing[c] = columns[self.places[c]]

    cdef void keep_only(self, const int* columns, int count) noexcept nogil:
        """Free the slots of all other columns."""
        cdef int c, j
        for c in range(self.n_copied):
            self.by_column[self.owner[c]] = 0
        for c in range(count):
            self.by_column[columns[c]] = 1
        for c in range(self.n_copied - 1, -1, -1):
            j = self.owner[c]
            if self.by_column[j] == 0:
                self.copies[j] = NULL
                self.n_copied -= 1
                self.owner[c] = self.owner[self.n_copied]
                self.slots[c], self.slots[self.n_copied] = self.slots[self.n_copied], self.slots[c]

    cdef int hold(self, const int* columns, int count) except -1 nogil:
        cdef int c
        if count > self.capacity:  # the sketch may need the memory
            self.keep_only(NULL, 0)
            self.space.release(self.cache)
            self.cache = NULL
        elif self.cache == NULL:
            self.cache = <char*> self.space.take_to_fill(self.capacity * self.slot_size)
            for c in range(self.capacity):
                self.slots[c] = c
        elif self.n_copied + count > self.capacity or self.n_copied > 3 * count:
            self.keep_only(columns, count)
        return 0

    cdef Py_ssize_t select(self, const int* columns, int count, Py_ssize_t rows) except -1 nogil:
        self.list_missing(columns, count)
        if self.n_missing == 0:
            return ColumnMajor.select(self, columns, count, rows)
        # Sketches are written 32 rows at a time. An odd multiple keeps the quarters from colliding.
        rows = rows or (GATHERED_ENTRIES // self.n_missing // 32 | 1) * 32
        cdef Py_ssize_t size = self.n_missing * padded(min(rows, self.n) * self.itemsize)
        if size > self.window_size:
            self.space.release(self.window)
            self.window_size = 2 * size
            self.window = <char*> self.space.take_to_fill(self.window_size)
        return rows

    cdef int expose(self, const int* columns, int count, Py_ssize_t row,
                    Py_ssize_t rows) except -1 nogil:
        cdef Py_ssize_t ld = padded(rows * self.itemsize)
        cdef bint keep = self.cache and self.n_copied + self.n_missing <= self.capacity
        cdef char* copy
        cdef int c
        for c in range(count):
            if self.copies[columns[c]]:
                self.lines[c] = self.copies[columns[c]] + row * self.itemsize
        if self.n_missing:
            gather_columns(&self.matrix, row, rows, self.missing, self.n_missing, self.window, ld)
        for c in range(self.n_missing):
            self.lines[self.places[c]] = self.window + c * ld
            if keep:
                copy = self.cache + self.slots[self.n_copied + c] * self.slot_size
                memcpy(copy + row * self.itemsize, self.window + c * ld, rows * self.itemsize)
                if row + rows == self.n:
                    self.copies[self.missing[c]] = copy
                    self.owner[self.n_copied + c] = self.missing[c]
        if keep and row + rows == self.n:
            self.n_copied += self.n_missing
        return self.space.poll() if row else 0

    cdef int moments(self, const double* v) except -1 nogil:
        cdef const char* anchor = self.data + self.anchor * self.matrix.stride
        cdef double* offset = self.by_column
        cdef Py_ssize_t g
        cdef int j
        for j in range(self.p):
            self.mean[j] = entry(anchor, j, self.single) if self.centred else 0
            offset[j] = self.norm[j] = self.xty[j] = 0
        for g from 0 <= g < self.groups by self.groups_per_poll:
            row_moments(&self.matrix, g, min(g + self.groups_per_poll, self.groups), self.mean,
                        self.weight, v, offset, self.norm, self.xty)
            self.space.poll()
        if self.centred:
            for j in range(self.p):
                self.recentre(j, offset[j])
        return 0

    cdef int make_pass(self, const double* coefs, double* v, double* out) except -1 nogil:
        cdef Py_ssize_t g
        memset(out, 0, self.p * sizeof(double))
        for g from 0 <= g < self.groups by self.groups_per_poll:
            row_products(&self.matrix, g, min(g + self.groups_per_poll, self.groups), self.mean,
                         self.scale, coefs, v, out)
            self.space.poll()
        return 0

    cdef int correlate_all(self, const double* v, double* out) except -1 nogil:
        return self.make_pass(NULL, <double*> v, out)

    cdef int subtract_and_correlate(self, const int* columns, const double* coefs, int count,
                                    double* v, double* products) except -1 nogil:
        cdef int c
        if self.read_cost(columns, count) < 0.6 * self.pass_cost:
            return ColumnMajor.subtract_and_correlate(self, columns, coefs, count, v, products)
        memset(self.by_column, 0, self.p * sizeof(double))
        for c in range(count):
            self.by_column[columns[c]] = coefs[c]
        self.make_pass(self.by_column, v, products)
        return True

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        cdef int c, missing = 0
        for c in range(count):
            missing += self.copies[columns[c]] == NULL
        return ColumnMajor.read_cost(self, columns, count) + min(missing * LINE_COST * self.n,
                                                                 self.pass_cost)
