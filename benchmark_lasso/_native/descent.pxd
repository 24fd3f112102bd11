cimport cython

from benchmark_lasso._native.working_set cimport WorkingSet

ctypedef struct Direction:
    double* coef      # a change of the coefficients, by slot
    double* residual  # the change of the residual that goes with it


@cython.final
cdef class Descent:
    cdef WorkingSet members
    cdef Direction latest, earlier
    cdef int* visited
    cdef double pace  # sweeps per digit of accuracy, as last seen
    cdef readonly long sweeps

    cdef double expected_cost(self, double violation, double accuracy) noexcept nogil
    cdef int run(self, double penalty, double accuracy, double budget) except -1 nogil
    cdef double sweep(self, double penalty, int count, bint backwards) noexcept nogil
    cdef void accelerate(self, double penalty, int count) noexcept nogil
    cdef void confine_to_support(self, Direction direction, int count) noexcept nogil
