cimport cython

from benchmark_lasso._native.runtime.workspace cimport Workspace


@cython.final
cdef class Matrix:
    cdef readonly object X
    cdef Workspace space
    cdef Py_ssize_t n
    cdef int p
    cdef readonly bint standardised
    cdef bint centred, is_measured

    cdef const double* weight  # one per row, or NULL
    cdef double* root_weight   # their square roots, or NULL
    cdef double total_weight
    cdef Py_ssize_t anchor     # a row of the largest weight

    cdef double* mean
    cdef double* offset       # for a layout that cannot take all of the mean off each entry
    cdef double* stored_norm  # around the mean
    cdef double* factor       # that standardises a column, or NULL
    cdef double* norm         # after that
    cdef double largest_norm
    cdef const double* gram   # all p x p products, if targets share them; else NULL

    cdef int finish(self) except -1 nogil


@cython.final
cdef class Target:
    cdef object array
    cdef const double* y
    cdef double anchor, offset  # their sum is the mean, without its rounding
    cdef double mean, norm
    cdef double* xty
    cdef double largest_xty
