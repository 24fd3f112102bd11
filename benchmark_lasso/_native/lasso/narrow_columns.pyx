"""Low-precision copies of the columns that descent sweeps: centred, weighted, of unit norm.

Sweeps are bound by memory traffic, which 16 bits cut to a quarter. That costs no accuracy, because
descent only corrects an iterate whose gradient is known in float64.
"""

cimport cython
from libc.math cimport sqrt

from benchmark_lasso._native.costs cimport costs, out_of_cache
from benchmark_lasso._native.kernels.narrow cimport NARROW_BLOCK, narrow_column, narrow_vector
from benchmark_lasso._native.matrix.design cimport Design

cdef enum:
    ALWAYS_AFFORDABLE = 1 << 26  # bytes
    GROUP_BYTES = 32             # of four sparse entries


@cython.final
cdef class NarrowColumns:
    """Columns for which the budget has no room are converted at each use."""

    def __cinit__(self, Design design):
        self.design = design
        self.length = (design.n + NARROW_BLOCK - 1) // NARROW_BLOCK * NARROW_BLOCK
        self.budget = max(design.spare_bytes // 2, <Py_ssize_t> ALWAYS_AFFORDABLE)

    cdef int allocate(self, narrow_vector* v) except -1 nogil:
        v.values, v.length = self.design.space.floats(self.length), self.length
        return 0

    cdef inline Py_ssize_t footprint(self, Py_ssize_t entries) noexcept nogil:
        """In bytes."""
        return sizeof(narrow_column) + (2 * self.length if entries == self.design.n
                                        else (entries + 3) // 4 * GROUP_BYTES)

    cdef double sweep_cost(self, const int* columns, int count) noexcept nogil:
        cdef Py_ssize_t entries, total = 0
        cdef double cost = self.length * (costs.sweep_row
                                          + costs.sweep_far_row * out_of_cache(self.length))
        cdef int c
        for c in range(count):
            entries = self.design.narrow_size(columns[c])
            cost += costs.sweep_column + entries * (
                costs.sweep_dense_entry if entries == self.design.n else costs.sweep_sparse_entry)
            total += self.footprint(entries)
            if total > self.budget:
                cost += costs.conversion * self.design.read_cost(columns + c, 1)
        return cost

    cdef int load(self, const int* columns, int count) except -1 nogil:
        cdef Py_ssize_t missing = 0, size
        cdef int c, j, first
        if self.store == NULL:
            size = self.footprint(self.design.n)
            self.budget = min(self.budget, self.design.p * size)
            self.store = <char*> self.design.space.take_to_fill(self.budget)
            self.copy = <narrow_column**> self.design.space.zeroed(self.design.p * sizeof(void*))
            self.fresh = <narrow_column**> self.design.space.take(self.design.p * sizeof(void*))
            self.copied = self.design.space.ints(self.design.p)
            for c in range(2):
                self.spare[c] = <char*> self.design.space.take(size)
        for c in range(count):
            if self.copy[columns[c]] == NULL:
                missing += self.footprint(self.design.narrow_size(columns[c]))
        if self.used + missing > self.budget:
            for c in range(self.n_copied):
                self.copy[self.copied[c]] = NULL
            self.used = self.n_copied = 0
        first = self.n_copied
        for c in range(count):
            j = columns[c]
            size = 0 if self.copy[j] else self.footprint(self.design.narrow_size(j))
            if 0 < size <= self.budget - self.used:
                self.copy[j], self.copied[self.n_copied] = self.place(j, self.store + self.used), j
                self.fresh[self.n_copied - first] = self.copy[j]
                self.used += size
                self.n_copied += 1
        return self.design.read_narrow(self.copied + first, self.n_copied - first, self.fresh)

    cdef narrow_column* place(self, int j, char* block) noexcept nogil:
        cdef narrow_column* column = <narrow_column*> block
        cdef Py_ssize_t entries = self.design.narrow_size(j)
        # The factor makes typical entries about 1, and none too large for 16 bits.
        column[0] = narrow_column(0, 1 / sqrt(self.design.n), (entries + 3) // 4,
                                  entries == self.design.n)
        return column

    cdef narrow_column* convert(self, int j) except NULL nogil:
        """For a column with no copy. It stays valid until the call after next."""
        self.turn = 1 - self.turn
        cdef narrow_column* column = self.place(j, self.spare[self.turn])
        self.design.read_narrow(&j, 1, &column)
        return column
