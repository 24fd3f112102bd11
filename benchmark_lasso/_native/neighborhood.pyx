"""The lasso of each column on all the others, from one Gram matrix."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.active_set cimport ActiveSet
from benchmark_lasso._native.certificate cimport Certificate, certify_members, relative_gap
from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport dot
from benchmark_lasso._native.working_set cimport WorkingSet


@cython.final
cdef class Neighborhoods:
    """Uses up the design: its own target is ignored, and then overwritten."""

    cdef WorkingSet members
    cdef ActiveSet exact

    def __cinit__(self, Design design):
        self.members = WorkingSet(design, None, False)
        self.exact = ActiveSet(self.members)
        with nogil:
            self.members.admit_all()

    def solve(self, const double[::1] alphas, double tol):
        """Yield (column, neighbours, coefficients, relative gap) for each column that varies."""
        cdef int slot, j, count
        cdef double gap
        for slot in range(self.members.size):
            j = self.members.column[slot]
            with nogil:
                gap = self.regress(slot, self.members.design.n * alphas[j], tol)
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
        self.members.design.target_norm = self.members.norm[target]
        self.exact.clear()
        self.exact.solve(1, 0.3 * tol)
        square = (self.members.xty[target] - dot(self.members.coef, self.members.xty, size)
                  - dot(self.members.coef, self.members.gradient, size))
        cdef Certificate certificate = certify_members(self.exact, True, 1, sqrt(max(square, 0)),
                                                       tol)
        return relative_gap(&certificate)
