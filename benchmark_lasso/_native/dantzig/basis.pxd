cimport cython

from benchmark_lasso._native.working.working_set cimport WorkingSet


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
    cdef void swap(self, int a, int b) noexcept nogil
    cdef void locate(self) noexcept nogil
    cdef double squared_length(self, const double* x) noexcept nogil


cdef class Basis:
    cdef WorkingSet members
    cdef Side primal, dual
    cdef double* inverse
    cdef int ld, updates  # to the inverse, since it was computed
    cdef double* work

    cdef int reserve(self, int size) except -1 nogil
    cdef int make_square(self) except -1 nogil
    cdef int invert(self) except -1 nogil
    cdef void apply_inverse(self, Side side, const double* v, double factor, double keep,
                            double* out) noexcept nogil
    cdef double recompute(self, Side side, Side other, double tolerance) noexcept nogil
    cdef int refresh(self, double tolerance) except -1 nogil
    cdef int evaluate(self, double penalty, double tolerance) except -1 nogil
    cdef int violations(self, Side side, Side other) noexcept nogil


cdef inline double excess(Side side, int slot) noexcept nogil:
    """Positive if this constraint is violated beyond the tolerance."""
    return (abs(side.z[slot]) - side.bound[slot]
            - side.z_tolerance - side.z_noise * side.members.norm[slot])
