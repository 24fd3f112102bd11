"""Dense designs stored by rows, as NumPy stores them by default."""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from benchmark_lasso._native.costs cimport costs
from benchmark_lasso._native.kernels.columns cimport column_list
from benchmark_lasso._native.kernels.narrow cimport NARROW_BLOCK
from benchmark_lasso._native.kernels.ranking cimport keep_largest
from benchmark_lasso._native.kernels.rows cimport (
    gather_columns, row_matrix, row_moments, row_products,
)
from benchmark_lasso._native.kernels.shadow cimport shadow_columns
from benchmark_lasso._native.kernels.vector cimport axpy, entry
from benchmark_lasso._native.matrix.column_major cimport ColumnMajor

cdef enum:
    GATHERED_ENTRIES = 1 << 15  # at a time: they stay in the second-level cache
    SMALL_CACHE_BYTES = 3 << 23
    POLL_ENTRIES = 1 << 24
    STRIP = 64                  # neighbouring columns that are shadowed at a time


# A pass over the groups of rows [start, stop), cut into parts that each add to their own sums.
ctypedef struct Pass:
    const row_matrix* rows
    Py_ssize_t start, stop, parts
    bint moments
    const double* shifts
    const double* weight  # for moments; else their square roots
    const double* coefs
    double* v
    double* sums          # 3 or 1 vectors for each part, `ld` apart
    Py_ssize_t ld


ctypedef struct Shadowing:
    const row_matrix* rows
    const double* mean
    const double* norm
    const double* root_weight
    Py_ssize_t length, ld, work_size
    char* work  # for each thread: a strip of columns, `ld` apart, and the kernel's floats
    uint32_t* words
    float* steps


cdef void pass_piece(void* task, Py_ssize_t first, Py_ssize_t last, int thread) noexcept nogil:
    cdef Pass* t = <Pass*> task
    cdef Py_ssize_t part, start, stop
    cdef double* sums
    for part in range(first, last):
        start = t.start + (t.stop - t.start) * part // t.parts
        stop = t.start + (t.stop - t.start) * (part + 1) // t.parts
        sums = t.sums + part * t.ld * (3 if t.moments else 1)
        if t.moments:
            row_moments(t.rows, start, stop, t.shifts, t.weight, t.v, sums, sums + t.ld,
                        sums + 2 * t.ld)
        elif start < stop:
            row_products(t.rows, start, stop, t.shifts, t.weight, t.coefs, t.v, sums)


cdef void shadow_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Shadowing* t = <Shadowing*> task
    cdef char* window = t.work + thread * t.work_size
    cdef column_list strip = column_list(window, t.ld, NULL, NULL, NULL, t.rows.n, t.rows.kind)
    cdef int columns[STRIP]
    cdef int first, c, count
    for first from start <= first < stop by STRIP:
        count = min(<Py_ssize_t> STRIP, stop - first)
        for c in range(count):
            columns[c] = first + c
        gather_columns(t.rows, 0, t.rows.n, columns, count, window, t.ld)
        strip.mean = t.mean + first
        shadow_columns(&strip, 0, count, t.root_weight, t.norm + first, t.length,
                       <float*> (window + STRIP * t.ld), t.words + first // 4 * t.length,
                       t.steps + first)


cdef inline Py_ssize_t padded(Py_ssize_t size) noexcept nogil:
    """An odd count of cache lines, which keeps neighbouring columns from colliding."""
    return (size + 63) // 64 * 64 | 64


@cython.final
cdef class RowMajor(ColumnMajor):
    """X has contiguous, aligned rows.

    Columns are gathered into a window, a block of rows at a time. While those in use are few,
    whatever is gathered is also kept in a cache.
    """

    cdef row_matrix rows
    cdef Py_ssize_t itemsize
    cdef double* sums   # of the latest pass
    cdef Py_ssize_t sums_size, sums_ld
    cdef double* by_column

    cdef char* cache    # NULL while the columns in use are too many
    cdef char** copies  # by column
    cdef int* slots     # of the cache: `n_copied` in use, then the free ones
    cdef int* owner     # the column in each of those
    cdef int n_copied, capacity
    cdef Py_ssize_t slot_size

    # The selected columns that have no copy, in increasing order, and their places in the list.
    cdef int* missing
    cdef int* places
    cdef int n_missing
    cdef const char** starts  # by place
    cdef char* window
    cdef Py_ssize_t window_size

    cdef int open(self) except -1:
        ColumnMajor.open(self)
        self.rows.data, self.rows.stride = self.whole.data, self.view.strides[0]
        self.rows.n, self.rows.p, self.rows.kind = self.n, self.p, self.whole.kind
        self.itemsize, self.sums_ld = self.view.itemsize, padded(8 * <Py_ssize_t> self.p) // 8
        self.copies = <char**> self.space.zeroed(self.p * sizeof(char*))
        self.starts = <const char**> self.space.take(self.p * sizeof(char*))
        self.owner = self.space.ints(self.p)
        self.slots = self.space.ints(self.p)
        self.slot_size = padded(self.n * self.itemsize)
        self.missing = self.space.ints(self.p)
        self.places = self.space.ints(self.p)
        self.by_column = self.space.doubles(self.p)
        # A round admits about 2 sqrt(p) columns.
        self.gather_cost = min(2 * sqrt(self.p) * costs.gathered_entry * self.n,
                               costs.gathering_pass * self.pass_cost)
        self.round_cost += self.gather_cost
        self.shadow_cost += 2 * costs.gathering_pass * self.pass_cost
        # With more than half of the columns, a pass over the rows costs no more than their copies.
        self.capacity = max(self.p // 12, min(self.p // 2, SMALL_CACHE_BYTES // self.slot_size))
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
        if count > self.capacity:  # the narrow copies may need the memory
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
            return self.n
        # An odd multiple keeps the quarters of a block from colliding in the cache.
        rows = rows or (GATHERED_ENTRIES // self.n_missing // NARROW_BLOCK | 1) * NARROW_BLOCK
        cdef Py_ssize_t size = self.n_missing * padded(min(rows, self.n) * self.itemsize)
        if size > self.window_size:
            self.space.release(self.window)
            self.window_size = 2 * size
            self.window = <char*> self.space.take_to_fill(self.window_size)
        return min(rows, self.n)

    cdef int expose(self, const int* columns, int count, Py_ssize_t row, Py_ssize_t rows,
                    column_list* out) except -1 nogil:
        rows = min(rows, self.n - row)
        cdef Py_ssize_t ld = padded(rows * self.itemsize)
        cdef bint keep = self.cache and self.n_copied + self.n_missing <= self.capacity
        cdef char* copy
        cdef int c
        out[0] = column_list(NULL, 0, self.starts, columns, self.whole.mean, rows, self.whole.kind)
        for c in range(count):
            if self.copies[columns[c]]:
                self.starts[c] = self.copies[columns[c]] + row * self.itemsize
        if self.n_missing:
            gather_columns(&self.rows, row, rows, self.missing, self.n_missing, self.window, ld)
        for c in range(self.n_missing):
            self.starts[self.places[c]] = self.window + c * ld
            if keep:
                copy = self.cache + self.slots[self.n_copied + c] * self.slot_size
                memcpy(copy + row * self.itemsize, self.window + c * ld, rows * self.itemsize)
                if row + rows == self.n:
                    self.copies[self.missing[c]] = copy
                    self.owner[self.n_copied + c] = self.missing[c]
        if keep and row + rows == self.n:
            self.n_copied += self.n_missing
        return self.threads.poll() if row else 0

    cdef int make_pass(self, bint moments, const double* weight, const double* coefs,
                       double* v) except -1 nogil:
        """Leaves the products, or the three moments, in `sums`."""
        cdef Py_ssize_t part, parts = self.threads.worth(self.pass_cost), groups = self.n // 4 + 1
        cdef Py_ssize_t size = self.sums_ld * (3 if moments else 1)
        cdef Py_ssize_t start, step = parts * (1 + POLL_ENTRIES // 4 // self.p)
        if parts * size > self.sums_size:
            self.space.release(self.sums)
            self.sums, self.sums_size = self.space.doubles_to_fill(parts * size), parts * size
        memset(self.sums, 0, parts * size * sizeof(double))
        cdef Pass task = Pass(&self.rows, 0, 0, parts, moments, self.matrix.mean, weight, coefs, v,
                              self.sums, self.sums_ld)
        for start from 0 <= start < groups by step:
            task.start, task.stop = start, min(start + step, groups)
            self.threads.share(pass_piece, &task, parts, 1, parts * costs.thread_share)
            self.threads.poll()
        for part in range(1, parts):
            axpy(1, self.sums + part * size, self.sums, size)
        return 0

    cdef int read_moments(self, const double* v, double* products) except -1 nogil:
        """The sums are taken around one row, so that no offset cancels."""
        cdef const char* anchor = self.rows.data + self.matrix.anchor * self.rows.stride
        cdef double step, share = self.matrix.centred / self.matrix.total_weight
        cdef double* mean = self.matrix.mean
        cdef double* square = self.matrix.stored_norm
        cdef int j
        for j in range(self.p):
            mean[j] = entry(anchor, j, self.rows.kind) if share else 0
        self.make_pass(True, self.matrix.weight, NULL, <double*> v)
        for j in range(self.p):
            step = self.sums[j] * share
            mean[j] += step
            square[j] = self.sums[self.sums_ld + j] - step * self.sums[j]
        memcpy(products, self.sums + 2 * self.sums_ld, self.p * sizeof(double))
        return 0

    cdef int read_products(self, const int* columns, int count, const double* v,
                           double* out) except -1 nogil:
        if columns:
            return ColumnMajor.read_products(self, columns, count, v, out)
        self.make_pass(False, NULL, NULL, <double*> v)
        memcpy(out, self.sums, self.p * sizeof(double))
        return 0

    cdef int read_fused(self, const int* columns, const double* coefs, int count, double* v,
                        double* products) except -1 nogil:
        cdef int c
        if self.read_cost(columns, count) < costs.fused_pass * self.pass_cost:
            return False
        memset(self.by_column, 0, self.p * sizeof(double))
        for c in range(count):
            self.by_column[columns[c]] = coefs[c]
        self.make_pass(False, self.matrix.root_weight, self.by_column, v)
        memcpy(products, self.sums, self.p * sizeof(double))
        return True

    cdef int read_shadow(self, Py_ssize_t length, uint32_t* words, float* steps) except -1 nogil:
        cdef Py_ssize_t size = STRIP * self.slot_size + padded(4 * length * sizeof(float))
        cdef Shadowing task = Shadowing(
            &self.rows, self.matrix.mean, self.matrix.stored_norm, self.matrix.root_weight, length,
            self.slot_size, size, <char*> self.space.take_to_fill(self.threads.allowed * size),
            words, steps)
        self.threads.share(shadow_piece, &task, self.p, STRIP, self.shadow_cost)
        self.space.release(task.work)
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        cdef int c, missing = 0
        for c in range(count):
            missing += self.copies[columns[c]] == NULL
        return ColumnMajor.read_cost(self, columns, count) + min(
            missing * costs.gathered_entry * self.n, self.pass_cost)
