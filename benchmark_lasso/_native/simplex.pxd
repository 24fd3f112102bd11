cimport cython

from benchmark_lasso._native.working_set cimport WorkingSet

# A coefficient of one side (its position in the support), or one of its constraints (a slot).
ctypedef struct Variable:
    bint is_coefficient
    int index


@cython.final
cdef class Side:
    cdef WorkingSet members
    cdef const double* offset  # by slot, or NULL for zeros
    cdef double orientation
    cdef double level
    cdef double z_tolerance, z_noise, x_tolerance
    cdef Py_ssize_t own_stride, other_stride  # in the inverse

    # By position in the support.
    cdef int size
    cdef int* slot
    cdef double* sign
    cdef double* x
    cdef double* dx

    # By slot.
    cdef int* position  # or -1
    cdef double* z
    cdef double* dz
    cdef double* bound
    cdef double* entry_weight    # squared lengths of this side's edges; 0 where not known
    cdef double* release_weight

    cdef void insert(self, int slot, double sign, double x) noexcept nogil
    cdef void delete(self, int position) noexcept nogil
    cdef void locate(self) noexcept nogil
    cdef double squared_length(self, const double* x) noexcept nogil
    cdef double excess(self, int slot) noexcept nogil


@cython.final
cdef class Simplex:
    cdef WorkingSet members
    cdef Side primal, dual
    cdef double* inverse
    cdef int ld, updates
    cdef double* work
    cdef double* spread
    cdef double* products
    cdef readonly long pivots

    cdef int reserve(self, int size) except -1 nogil
    cdef int invert(self) except -1 nogil
    cdef void apply_inverse(self, Side side, const double* v, double factor, double keep,
                            double* out) noexcept nogil
    cdef double recompute(self, Side side, Side other, double tolerance) noexcept nogil
    cdef int refresh(self, double tolerance) except -1 nogil
    cdef int evaluate(self, double penalty, double tolerance) except -1 nogil
    cdef int solve(self, double penalty) except -1 nogil
    cdef bint feasible(self, Side side, Side other) noexcept nogil
    cdef int repair(self, Side repaired, Side moving, double tolerance) except -1 nogil
    cdef Variable price(self, Side repaired, Side moving) noexcept nogil
    cdef double edge_coefficients(self, Side side, Side other, Variable cause) noexcept nogil
    cdef double edge(self, Side side, Side other, Variable cause) noexcept nogil
    cdef Variable ratio_test(self, Side moving, Side repaired, int released, double way,
                             double length, double* step) noexcept nogil
    cdef void update_weights(self, Side moving, Side repaired, double length,
                             double pivot) noexcept nogil
    cdef int pivot(self, Side repaired, Side moving, Variable violated) except -1 nogil
