cimport cython
from libc.stdint cimport uint32_t

from benchmark_lasso._native.matrix.design cimport Design


@cython.final
cdef class Shadow:
    cdef Design design
    cdef Py_ssize_t length  # n, padded for the vector loops
    cdef double pass_cost
    cdef uint32_t* words    # NULL until it is made
    cdef float* steps
    cdef float* vector      # for the caller to fill
    cdef float* products    # by column

    cdef int make_if_it_pays(self, double passes) except -1 nogil
    cdef int correlate(self) except -1 nogil
    cdef double step_error(self) noexcept nogil
