from benchmark_lasso._native.vector cimport narrow_column
from benchmark_lasso._native.workspace cimport Workspace


cdef class Design:
    cdef Workspace space
    cdef readonly Py_ssize_t n
    cdef readonly int p
    cdef Py_ssize_t spare_bytes  # what a cache may take, in proportion to X
    cdef bint centred
    cdef const double* weight  # one per row, or NULL
    cdef double* scale         # their square roots, or NULL
    cdef double total_weight
    cdef Py_ssize_t anchor     # a row of the largest weight
    cdef double* scratch       # n

    cdef double* target
    cdef readonly double target_mean, target_norm
    cdef double* mean
    cdef double* norm
    cdef double* xty
    cdef readonly double largest_norm, largest_xty

    # Rough nanoseconds, for choosing between strategies. Only their ratios matter.
    cdef double pass_cost

    cdef int prepare(self, Py_ssize_t n, Py_ssize_t p, y, sample_weight, bint centred) except -1
    cdef int summarise(self) except -1 nogil
    cdef const double* scaled(self, const double* v) noexcept nogil
    cdef int subtract(self, const int* columns, const double* coefs, int count,
                      double* v) except -1 nogil

    # What a layout implements.
    cdef int moments(self, const double* v) except -1 nogil
    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil
    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil
    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil
    cdef int hold(self, const int* columns, int count) except -1 nogil
    cdef Py_ssize_t sketch_size(self, int j) noexcept nogil
    cdef void sketch(self, int j, narrow_column* out) noexcept nogil
    cdef double read_cost(self, const int* columns, int count) noexcept nogil
    cdef double gram_cost(self, const int* columns, int count) noexcept nogil
