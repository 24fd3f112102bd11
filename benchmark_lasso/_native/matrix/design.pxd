from libc.stdint cimport uint32_t

from benchmark_lasso._native.kernels.narrow cimport narrow_column
from benchmark_lasso._native.matrix.matrix cimport Matrix, Target
from benchmark_lasso._native.outcome cimport Counters
from benchmark_lasso._native.runtime.threads cimport Threads
from benchmark_lasso._native.runtime.workspace cimport Workspace

cdef enum:
    GRAM_LIMIT = 8192  # columns: 512 MiB


cdef class Design:
    cdef readonly Matrix matrix
    cdef Target target
    cdef readonly Py_ssize_t n
    cdef readonly int p
    cdef const double* norm
    cdef double largest_norm

    cdef Workspace space
    cdef Threads threads
    cdef Counters counters
    cdef double* residual  # n, for the solver
    cdef double* weighted  # n, see `times_root_weight`
    cdef double* rescaled  # p, see `in_stored_units`

    # What a layout sets in `open`.
    cdef bint has_rows            # if not, a solver must work on the Gram block of all columns
    cdef Py_ssize_t spare_bytes   # what a cache may take, in proportion to X
    cdef double pass_cost
    cdef double gather_cost       # of bringing columns in, however many
    cdef double round_cost        # of that, and of checking the rest
    cdef double shadow_cost       # of making an 8-bit copy; infinite if there can be none

    cdef int measure(self, const double* known) except -1 nogil
    cdef const double* times_root_weight(self, const double* v) noexcept nogil
    cdef const double* in_stored_units(self, const int* columns, const double* coefs,
                                       int count) noexcept nogil
    cdef void apply_factors(self, const int* columns, int count, double* values) noexcept nogil

    # For the solvers.
    cdef void write_target(self, double* out) noexcept nogil
    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil
    cdef int subtract(self, const int* columns, const double* coefs, int count,
                      double* v) except -1 nogil
    cdef int subtract_and_correlate(self, const int* columns, const double* coefs, int count,
                                    double* v, double* products) except -1 nogil
    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil
    cdef double gram_cost(self, const int* columns, int count) noexcept nogil

    # What a layout implements.
    cdef int open(self) except -1
    cdef int read_moments(self, const double* v, double* products) except -1 nogil
    cdef int read_products(self, const int* columns, int count, const double* v,
                           double* out) except -1 nogil
    cdef int read_combination(self, const int* columns, const double* coefs, int count,
                              double* v) except -1 nogil
    cdef int read_gram(self, const int* columns, int start, int stop, double* out,
                       Py_ssize_t ld) except -1 nogil
    cdef int read_narrow(self, const int* columns, int count, narrow_column** out) except -1 nogil
    cdef double read_cost(self, const int* columns, int count) noexcept nogil
    cdef double read_gram_cost(self, const int* columns, int count) noexcept nogil

    # And may implement.
    cdef int read_fused(self, const int* columns, const double* coefs, int count, double* v,
                        double* products) except -1 nogil
    cdef int read_shadow(self, Py_ssize_t length, uint32_t* words, float* steps) except -1 nogil
    cdef int hold(self, const int* columns, int count) except -1 nogil
    cdef Py_ssize_t narrow_size(self, int j) noexcept nogil
