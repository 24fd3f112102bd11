cimport cython

from benchmark_lasso._native.kernels.narrow cimport narrow_column, narrow_vector
from benchmark_lasso._native.lasso.narrow_columns cimport NarrowColumns
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef enum Outcome:
    GAVE_UP
    OUT_OF_DIGITS  # float32 resolves no more: measure the gradient and run again
    CONVERGED


# One member, as if its column had unit norm.
ctypedef struct Coordinate:
    narrow_column* column  # NULL if there was no room for a copy
    int index
    double coef
    double gradient   # of least squares, where the run began
    double level      # its penalty
    double ridge
    double relative   # turns a violation into a share of the penalty
    double latest     # the last sweep's step
    double earlier    # the whole step before


@cython.final
cdef class Descent:
    cdef WorkingSet members
    cdef NarrowColumns copies
    cdef Coordinate* coordinates
    cdef Coordinate** visited
    cdef int capacity
    cdef double unit  # of the vectors below, which keeps them in the range of float32
    cdef narrow_vector fitted, latest, earlier  # X times: all steps so far; those two steps
    cdef narrow_vector clipped
    # The gradient times each step. Kept by recurrence: as a product with `fitted` it would cancel.
    cdef double latest_slope, earlier_slope
    cdef double sweeps_per_digit  # of accuracy, as last seen
    cdef double spent_elsewhere, patience  # see `note_other_work`
    cdef unsigned long long seed

    cdef bint undercuts(self, double price, double violation, double accuracy) noexcept nogil
    cdef void note_other_work(self, double spent) noexcept nogil
    cdef int run(self, double penalty, double accuracy, double budget,
                 double extrapolation) except -1 nogil
    cdef int begin(self, double penalty, double extrapolation) except -1 nogil
    cdef narrow_column* column(self, Coordinate* c) except NULL nogil
    cdef int move(self, Coordinate* c, double amount, narrow_vector* v) except -1 nogil
    cdef void shuffle(self, int count) noexcept nogil
    cdef double gradient(self, Coordinate* c) except? -1 nogil
    cdef double inner(self, narrow_vector* u, narrow_vector* v) noexcept nogil
    cdef double sweep(self, int count, bint backwards) except -1 nogil
    cdef bint accelerate(self, int count) except -1 nogil
    cdef int jump(self, int count, double slope, double ridge_part) except -1 nogil
    cdef bint crosses(self, Coordinate* c) noexcept nogil
