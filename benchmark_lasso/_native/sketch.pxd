cimport cython

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport narrow_column, narrow_vector


@cython.final
cdef class Sketch:
    cdef Design design
    cdef Py_ssize_t length    # n, padded for the vector loops
    cdef Py_ssize_t width     # of a dense entry, in bytes
    cdef narrow_column** copy  # by column of the design
    cdef narrow_column** fresh  # those that `load` has yet to fill
    cdef int* copied
    cdef int n_copied, turn
    cdef char* store
    cdef char* spare[2]
    cdef Py_ssize_t used, budget

    cdef int allocate(self, narrow_vector* v) except -1 nogil
    cdef Py_ssize_t footprint(self, int j) noexcept nogil
    cdef double sweep_cost(self, const int* columns, int count) noexcept nogil
    cdef int load(self, const int* columns, int count) except -1 nogil
    cdef narrow_column* place(self, int j, char* block) noexcept nogil
    cdef narrow_column* improvise(self, int j) except NULL nogil
