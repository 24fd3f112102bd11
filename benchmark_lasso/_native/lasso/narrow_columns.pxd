cimport cython

from benchmark_lasso._native.kernels.narrow cimport narrow_column, narrow_vector
from benchmark_lasso._native.matrix.design cimport Design


@cython.final
cdef class NarrowColumns:
    cdef Design design
    cdef Py_ssize_t length      # n, padded for the vector loops
    cdef narrow_column** copy   # by column of the design
    cdef narrow_column** fresh  # those that `load` has yet to fill
    cdef int* copied
    cdef int n_copied, turn
    cdef char* store
    cdef char* spare[2]
    cdef Py_ssize_t used, budget

    cdef int allocate(self, narrow_vector* v) except -1 nogil
    cdef Py_ssize_t footprint(self, Py_ssize_t entries) noexcept nogil
    cdef double sweep_cost(self, const int* columns, int count) noexcept nogil
    cdef int load(self, const int* columns, int count) except -1 nogil
    cdef narrow_column* place(self, int j, char* block) noexcept nogil
    cdef narrow_column* convert(self, int j) except NULL nogil
