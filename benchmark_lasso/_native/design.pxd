from benchmark_lasso._native.vector cimport narrow_column
from benchmark_lasso._native.workspace cimport Workspace


cdef class Design:
    cdef Workspace space
    cdef readonly Py_ssize_t n
    cdef readonly int p
    cdef Py_ssize_t spare_bytes  # what a cache may take, in proportion to X
    cdef Py_ssize_t sketch_bytes
    cdef bint halved             # sketches are in bfloat16
    cdef bint centred
    cdef const double* weight  # one per row, or NULL
    cdef double* scale         # their square roots, or NULL
    cdef double total_weight
    cdef Py_ssize_t anchor     # a row of the largest weight
    cdef double* unclaimed     # n; see `take_vector`
    cdef double* scratch       # n

    cdef const double[::1] y
    cdef double target_anchor, target_offset  # their sum is the mean, without its rounding
    cdef readonly double target_mean, target_norm
    cdef double* mean
    cdef double* norm
    cdef double* xty
    cdef readonly double largest_norm, largest_xty

    # Rough nanoseconds, for choosing between strategies. Only their ratios matter.
    cdef double pass_cost
    cdef double gather_cost  # of bringing columns in, however many
    cdef double round_cost   # of that, and of checking the rest

    cdef int prepare(self, Py_ssize_t n, Py_ssize_t p, y, sample_weight, bint centred) except -1
    cdef int summarise(self) except -1 nogil
    cdef double* take_vector(self) except NULL nogil
    cdef void write_target(self, double* out) noexcept nogil
    cdef const double* scaled(self, const double* v) noexcept nogil
    cdef int subtract(self, const int* columns, const double* coefs, int count,
                      double* v) except -1 nogil

    # What a layout implements.
    cdef int moments(self, const double* v) except -1 nogil
    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil
    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil
    cdef int subtract_and_correlate(self, const int* columns, const double* coefs, int count,
                                    double* v, double* products) except -1 nogil
    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil
    cdef int hold(self, const int* columns, int count) except -1 nogil
    cdef Py_ssize_t sketch_size(self, int j) noexcept nogil
    cdef int sketch(self, const int* columns, int count, narrow_column** out) except -1 nogil
    cdef double read_cost(self, const int* columns, int count) noexcept nogil
    cdef double gram_cost(self, const int* columns, int count) noexcept nogil
