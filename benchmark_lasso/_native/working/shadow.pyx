"""An 8-bit copy of a dense X, on which a pass takes an eighth of the time, with a known error."""

cimport cython
from libc.float cimport FLT_EPSILON
from libc.math cimport sqrt
from libc.stdint cimport uint32_t

from benchmark_lasso._native.costs cimport costs
from benchmark_lasso._native.kernels.shadow cimport SHADOW_BLOCK, shadow_dots
from benchmark_lasso._native.matrix.design cimport Design

cdef enum:
    ALWAYS_AFFORDABLE = 1 << 26  # bytes
    MOST_ROWS_PER_COLUMN = 2     # on taller X, the working set is too large a part of it


cdef void correlate_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    shadow_dots((<Shadow> task).words, (<Shadow> task).steps, (<Shadow> task).length, start, stop,
                (<Shadow> task).vector, (<Shadow> task).products)


@cython.final
cdef class Shadow:
    def __cinit__(self, Design design):
        self.design = design
        self.length = (design.n + SHADOW_BLOCK - 1) // SHADOW_BLOCK * SHADOW_BLOCK
        self.pass_cost = design.p * (costs.shadow_column + costs.shadow_entry * self.length)

    cdef int make_if_it_pays(self, double passes) except -1 nogil:
        """Given that it would stand in for this many passes."""
        cdef Py_ssize_t p = self.design.p + 3, size = p * self.length
        if self.words or self.design.n > MOST_ROWS_PER_COLUMN * p or (
            size > max(self.design.spare_bytes, <Py_ssize_t> ALWAYS_AFFORDABLE)
            or passes * (self.design.pass_cost - self.pass_cost) <= self.design.shadow_cost
        ):
            return 0
        self.words = <uint32_t*> self.design.space.take_to_fill(size)
        self.steps = self.design.space.floats(self.design.p)
        self.products = self.design.space.floats(self.design.p)
        self.vector = self.design.space.floats(self.design.n)
        self.design.counters.passes += 1
        return self.design.read_shadow(self.length, self.words, self.steps)

    cdef int correlate(self) except -1 nogil:
        """Fill `products` with each column, at unit norm, times `vector`."""
        self.design.counters.shadow_passes += 1
        return self.design.threads.share(correlate_piece, <void*> self, (self.design.p + 3) // 4, 4,
                                         self.pass_cost)

    cdef double step_error(self) noexcept nogil:
        """Bounds a product's error, per unit of the column's step and of the vector's norm."""
        # An entry is 2^31 steps at most, and is rounded to 2^24; and then the sums are float32.
        return sqrt(self.design.n) * (2.0 ** 23 + 2.0 ** 31 * FLT_EPSILON * (8 + self.length // 4))
