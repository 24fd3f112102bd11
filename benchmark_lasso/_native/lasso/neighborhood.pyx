"""The lasso of each column on all the others, from one Gram matrix."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.kernels.vector cimport dot
from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.lasso.certificate cimport Certificate, certify_members, relative_gap
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.working.working_set cimport WorkingSet


@cython.final
cdef class Neighborhoods:
    """The design's own target is ignored."""

    cdef WorkingSet members
    cdef ActiveSet exact

    def __cinit__(self, Design design):
        self.members = WorkingSet(design, None, False)
        self.exact = ActiveSet(self.members)
        with nogil:
            self.members.admit_all()

    def solve(self, alphas, double tol):
        """Yield (column, neighbours, coefficients, relative gap) for each column that varies."""
        cdef int slot, j, count
        cdef double gap
        cdef const double* penalties = doubles_of(alphas, self.members.design.p)
        for slot in range(self.members.size):
            j = self.members.column[slot]
            with nogil:
                gap = self.regress(slot, self.members.design.n * penalties[j], tol)
            count = self.members.pick_nonzero(self.members.coef)
            yield (j, [self.members.column[self.members.picked[i]] for i in range(count)],
                   [self.members.picked_value[i] for i in range(count)], gap)

    cdef double regress(self, int target, double penalty, double tol) except -1 nogil:
        cdef int slot, size = self.members.size
        cdef double square
        memcpy(self.members.xty, self.members.gram + target * self.members.ld,
               size * sizeof(double))
        memset(self.members.coef, 0, size * sizeof(double))
        for slot in range(size):
            self.members.weight[slot] = penalty
        self.members.weight[target] = DBL_MAX
        self.members.target_norm = self.members.norm[target]
        self.exact.clear()
        self.exact.solve(1, 0.3 * tol)
        square = (self.members.xty[target] - dot(self.members.coef, self.members.xty, size)
                  - dot(self.members.coef, self.members.gradient, size))
        cdef Certificate certificate = certify_members(self.exact, True, 1, sqrt(max(square, 0)),
                                                       tol)
        return relative_gap(&certificate)
