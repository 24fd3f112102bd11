cimport cython

from benchmark_lasso._native.dantzig.basis cimport Basis, Side

# A coefficient of one side (its position in the support), or one of its constraints (a slot).
ctypedef struct Variable:
    bint is_coefficient
    int index


@cython.final
cdef class Simplex(Basis):
    cdef double* spread
    cdef double* products
    cdef bint inaccurate  # the inverse, by the last edges

    cdef int solve(self, double penalty) except -1 nogil
    cdef int repair(self, Side repaired, Side moving, double tolerance) except -1 nogil
    cdef Variable price(self, Side repaired, Side moving) noexcept nogil
    cdef double edge_coefficients(self, Side side, Side other, Variable cause) noexcept nogil
    cdef double edge(self, Side side, Side other, Variable cause) noexcept nogil
    cdef Variable ratio_test(self, Side moving, Side repaired, int released, double way,
                             double length, double* step) noexcept nogil
    cdef void update_weights(self, Side moving, Side repaired, double length,
                             double pivot) noexcept nogil
    cdef int pivot(self, Side repaired, Side moving, Variable violated) except -1 nogil
