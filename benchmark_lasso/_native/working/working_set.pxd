cimport cython
from libc.math cimport copysign

from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.working.screen cimport Screen, dual_size


@cython.final
cdef class WorkingSet:
    cdef Design design
    cdef Screen screen
    cdef bint positive, tall
    cdef int size
    cdef double target_norm
    cdef double ridge  # the objective has ridge * weight * coef^2 / 2 for each member

    # One entry per member, by slot.
    cdef int* column
    cdef double* norm
    cdef double* xty
    cdef double* weight
    cdef double* coef
    cdef double* sign      # that an active-set method holds coef to
    cdef double* previous  # coef at the last point of a path
    cdef double* trend     # its change over the path's last step; not kept by `retain`
    cdef double* gradient  # x_j'r, less the ridge's derivative

    cdef double* gram      # symmetric; the first `filled` slots are up to date
    cdef Py_ssize_t ld
    cdef int filled

    cdef double* residual
    cdef double* products  # X'r
    cdef bint has_residual, has_products  # for the present coefficients
    cdef int batch         # columns to admit at once, until the support is larger
    cdef int growth        # and then, as a multiple of the support
    cdef double spare      # idle members that pruning keeps, per busy one
    cdef char* is_copy     # by column: of another that was a member; NULL until one is
    cdef char* keep        # for `retain`
    cdef int* new_slot     # after it: where each old slot went, or -1
    cdef double* score
    cdef int* picked
    cdef double* picked_value

    cdef void add(self, int j, double gradient) noexcept nogil
    cdef int admit(self, double penalty, double level, int most) except -1 nogil
    cdef double highest_level(self) noexcept nogil
    cdef int admit_all(self) except -1 nogil
    cdef int admit_all_if_cheaper(self, double rounds, double growth) except -1 nogil
    cdef bint prune(self, const double* slack) noexcept nogil
    cdef void retain(self) noexcept nogil
    cdef void set_ridge(self, double ridge) noexcept nogil
    cdef int fill_gram(self) except -1 nogil
    cdef double coherence(self) noexcept nogil
    cdef double gram_backlog(self) noexcept nogil
    cdef int pick_nonzero(self, const double* values) noexcept nogil
    cdef int pick_columns(self, const double* values) noexcept nogil
    cdef void subtract_gram(self, const int* slots, const double* values, int count,
                            double* out) noexcept nogil
    cdef int subtract_columns(self, const double* values, double* out) except -1 nogil
    cdef void gradient_from_gram(self) noexcept nogil
    cdef int update_residual(self) except -1 nogil
    cdef int measure_gradient(self) except -1 nogil
    cdef void subtract_ridge(self, double ridge) noexcept nogil
    cdef double ridge_term(self) noexcept nogil
    cdef int search_target(self, double level, double margin) except -1 nogil
    cdef double noise(self) noexcept nogil
    cdef double write(self, double* coefs) noexcept nogil


cdef inline int with_room(int size) noexcept nogil:
    """The side to give a square block that is growing."""
    return size + min(size, 128 + size // 8)


cdef inline double violation_at(double coef, double gradient, double level,
                                bint positive) noexcept nogil:
    """How far one coefficient is from its optimality condition; negative if safely at zero."""
    if coef:
        return abs(gradient - copysign(level, coef))
    return dual_size(gradient, positive) - level
