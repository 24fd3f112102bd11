cimport cython

from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.lasso.descent cimport Descent
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef enum Method:
    CHEAPER
    ACTIVE_SET
    DESCENT


@cython.final
cdef class Subproblem:
    cdef WorkingSet members
    cdef ActiveSet exact
    cdef Descent descent
    cdef Method method
    cdef bint used_exact  # the factor, not descent, gave the present coefficients

    cdef double penalty, last_penalty
    cdef int ahead                   # penalties still to come, this one included
    cdef double extrapolation        # the multiple of the path's last step that leads here
    cdef double spent, spent_before  # on exact solves: at this penalty, and at recent ones

    cdef double pivots_per_entry     # on average, for each coefficient about to leave zero
    cdef int copies_sought_at  # the size of the working set, when none were found

    cdef void move_to(self, double penalty, double ridge, int ahead) noexcept nogil
    cdef int solve(self, double accuracy, double slack, bint stuck) except -1 nogil
    cdef int descend(self, double accuracy, double budget, double extrapolation) except -1 nogil
    cdef int solve_exactly(self, double accuracy, int entering) except -1 nogil
    cdef int drop_copies(self) except -1 nogil
    cdef double worst_violation(self, int* entering) noexcept nogil
    cdef double exact_cost(self, int entering, bint stuck) noexcept nogil
