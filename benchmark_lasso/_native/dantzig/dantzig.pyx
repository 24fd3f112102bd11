"""The Dantzig selector's outer loop: solve on a working set, let in what either side violates."""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, copysign, sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.dantzig.basis cimport Side
from benchmark_lasso._native.dantzig.simplex cimport Simplex
from benchmark_lasso._native.dantzig.splitting cimport Splitting
from benchmark_lasso._native.kernels.vector cimport dot
from benchmark_lasso._native.matrix.design cimport GRAM_LIMIT, Design
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.working.cholesky cimport Cholesky
from benchmark_lasso._native.working.copies cimport merge_copies
from benchmark_lasso._native.working.screen cimport Query
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef double NEARLY_TIGHT = 0.75  # constraints this close are admitted beside the violated ones
cdef double CRASH_NEARLY_TIGHT = 0.9
# With a support of more of the rows than this, or with less curvature, splitting is too slow.
cdef double CRASH_FILL = 0.9, CRASH_CURVATURE = 0.02
cdef double FEW_ADMITTED = 0.015  # of the members: the simplex can deal with them
cdef enum:
    CRASH_SUPPORT = 350
    CRASH_VIOLATIONS = 120  # each takes several pivots, and a crash costs as much as a few hundred
    CRASH_ROUNDS = 6
    ITERATIONS_PER_ROUND = 40
    LAST_ITERATIONS = 350
    MANY_COLUMNS = 32   # whose Gram entries cost more than looking for copies among them
    PRUNED_ROUNDS = 30  # after these the working set only grows, which rules out cycling


@cython.final
cdef class DantzigSolver:
    """Takes over the working set of a lasso solve, and with it the Gram block and the screen."""

    cdef Design design
    cdef WorkingSet members
    cdef Simplex simplex
    cdef Splitting splitting
    cdef Cholesky factor
    cdef double* values  # by slot
    cdef double objective
    cdef double curvature  # a typical eigenvalue of the Gram block of the support
    cdef readonly int rounds

    def __cinit__(self, WorkingSet members):
        self.design, self.members, self.simplex = members.design, members, Simplex(members)
        self.values = self.design.space.doubles(self.design.p)
        members.spare, members.is_copy = 0.7, NULL  # copies are told by the lasso's gradient
        self.splitting, self.factor = Splitting(members), Cholesky(members)
        with nogil:
            self.start_from_lasso()

    def solve(self, alphas, double tol, coefs, duals, results):
        """As `LassoSolver.solve`, without statuses. `duals` is like `coefs`."""
        cdef Py_ssize_t i, count = len(alphas), p = self.design.p
        cdef const double* alpha = doubles_of(alphas, count)
        cdef double* coef = doubles_of(coefs, count * p)
        cdef double* dual = doubles_of(duals, count * p)
        cdef double* result = doubles_of(results, 3 * count)
        cdef double gap
        cdef int a
        with nogil:
            for i in range(count):
                self.members.admit_all_if_cheaper(2 * (count - i) + 2, 0)
                gap = self.solve_one(self.design.n * alpha[i], tol)
                result[i], result[count + i] = self.members.write(coef + i * p), self.objective
                result[2 * count + i] = gap
                for a in range(self.simplex.dual.size):
                    dual[i * p + self.members.column[self.simplex.dual.slot[a]]] = (
                        self.simplex.dual.x[a])

    cdef int start_from_lasso(self) except -1 nogil:
        """The lasso's support, as both supports, is a feasible basis if it is independent."""
        cdef int slot
        cdef double pivot, sign
        self.drop_copies(0)
        self.check_limit()
        self.members.fill_gram()
        self.factor.reserve(self.members.pick_nonzero(self.members.coef))
        for slot in range(self.members.size):
            if self.members.coef[slot] != 0:
                pivot = self.factor.border(slot)
                if pivot > 1e-10 * self.members.norm[slot] ** 2:
                    self.factor.append_bordered(slot, pivot)
                    sign = copysign(1, self.members.coef[slot])
                    self.simplex.primal.insert(slot, sign, 0)
                    self.simplex.dual.insert(slot, sign, 0)
                self.design.threads.poll()
        self.factor.release()
        return self.simplex.invert()

    cdef int drop_copies(self, int first) except -1 nogil:
        """Of the members from `first` on, which are not in the basis. They wait for a violation."""
        if self.members.size - first > MANY_COLUMNS and self.members.screen.n_open and (
            self.members.filled < self.members.size and merge_copies(self.members, first)
        ):
            self.members.retain()
        return 0

    cdef int check_limit(self) except -1 nogil:
        if self.members.size > GRAM_LIMIT:
            with gil:
                raise ValueError(
                    f"the Dantzig selector needs more than {<int> GRAM_LIMIT} columns at once at "
                    "this alpha, which is its limit: raise alpha, or screen the features first")
        return 0

    cdef double solve_one(self, double penalty, double tol) except -1 nogil:
        cdef double gap, small = 1e-9 * self.design.target.largest_xty
        cdef int attempt = 0, failures = 0, size
        if penalty < small:
            # Near zero every constraint is tight. The basis of a small penalty is clear of that,
            # and is as a rule still optimal.
            self.solve_one(small, tol)
            self.simplex.evaluate(penalty, 0)
            gap = self.certify(penalty)
            if gap <= tol:
                return gap
        if self.rounds == 0:  # what is nearly tight at the start is likely to matter
            self.simplex.evaluate(penalty, 0)
            self.inspect(self.simplex.primal, 0, NEARLY_TIGHT)
            self.inspect(self.simplex.dual, 0, 1)
        if self.crash_pays(penalty):
            self.crash(penalty)
        while True:
            self.rounds += 1
            attempt += 1
            self.check_limit()
            failures += not self.simplex.solve(penalty)
            if attempt < PRUNED_ROUNDS:
                self.prune()
            size = self.members.size
            gap = self.certify(penalty)
            if gap <= tol or self.members.size == size or failures > 2:
                return gap

    cdef int crash_pays(self, double penalty) except -1 nogil:
        """Only on a large basis, far from optimal, on which a first-order method converges."""
        if not CRASH_SUPPORT <= self.simplex.primal.size <= CRASH_FILL * self.design.n:
            return False
        self.check_limit()
        self.simplex.evaluate(penalty, 1e-9)
        if penalty == 0 or CRASH_VIOLATIONS > (
            self.simplex.violations(self.simplex.primal, self.simplex.dual)
            + self.simplex.violations(self.simplex.dual, self.simplex.primal)
        ):
            return False
        self.factor.append(self.simplex.primal.slot, self.simplex.primal.size)
        self.curvature = self.factor.mean_pivot() ** 2
        self.factor.release()
        return self.curvature > CRASH_CURVATURE

    cdef int crash(self, double penalty) except -1 nogil:
        """Replace the basis by the one that a first-order method points to."""
        cdef int done, size
        self.spread(self.simplex.primal)
        memcpy(self.members.coef, self.values, self.members.size * sizeof(double))
        self.splitting.restart(penalty, self.curvature)
        for done in range(CRASH_ROUNDS):
            self.check_limit()
            self.splitting.factorise()
            self.splitting.iterate(ITERATIONS_PER_ROUND)
            self.splitting.write(self.simplex.primal, self.simplex.dual)
            size = self.members.size
            self.inspect(self.simplex.primal, size, CRASH_NEARLY_TIGHT)
            self.inspect(self.simplex.dual, size, CRASH_NEARLY_TIGHT)
            if self.members.size <= (1 + FEW_ADMITTED) * size or done == CRASH_ROUNDS - 1:
                break
            self.splitting.prune(1 - NEARLY_TIGHT)
        self.splitting.iterate(LAST_ITERATIONS)
        self.splitting.write(self.simplex.primal, self.simplex.dual)
        self.splitting.release()
        self.simplex.make_square()
        self.simplex.invert()
        self.check_limit()
        self.simplex.evaluate(penalty, 0)
        self.prune()
        return 0

    cdef void spread(self, Side side) noexcept nogil:
        cdef int i
        memset(self.values, 0, self.members.size * sizeof(double))
        for i in range(side.size):
            self.values[side.slot[i]] = side.x[i]

    cdef double inspect(self, Side side, int solved, double nearly) except -1 nogil:
        """Return the largest |z| of any column, less rounding, and admit the outside violators.

        z is known for the first `solved` members. With none, admit even if nothing is violated.
        """
        cdef double reach = 0, value, length
        cdef int i, violated = 0
        self.spread(side)
        if side.offset:
            memcpy(self.members.coef, self.values, self.members.size * sizeof(double))
        for i in range(solved):
            reach = max(reach, abs(side.z[i]) - side.z_noise * self.members.norm[i])
        if self.members.screen.n_open == 0 and solved == self.members.size:
            return reach
        self.members.has_residual = False
        if side.offset:
            self.members.update_residual()
        else:
            memset(self.members.residual, 0, self.design.n * sizeof(double))
            self.members.subtract_columns(self.values, self.members.residual)
        if solved:
            self.design.correlate(self.members.column + solved, self.members.size - solved,
                                  self.members.residual, self.values)
            for i in range(self.members.size - solved):
                reach = max(reach, abs(self.values[i]))
        length = sqrt(dot(self.members.residual, self.members.residual, self.design.n))
        self.members.screen.search(Query(
            self.members.residual, length, side.level * (1 if solved else nearly), 0,
            nearly * side.level, INFINITY))
        for i in range(self.members.screen.n_found):
            value = (abs(self.members.screen.value[i])
                     - side.z_noise * self.design.norm[self.members.screen.found[i]])
            reach = max(reach, value)
            violated += value > side.level + side.z_tolerance
        if violated or not solved:
            i = self.members.admit(side.level, nearly * side.level,
                                   2 * violated + 4 if solved else self.design.p)
            self.drop_copies(self.members.size - i)
        return reach

    cdef double certify(self, double penalty) except -1 nogil:
        """The larger of the relative duality gap and the relative constraint violation."""
        cdef double bound = 0, violation = 0, u
        cdef int i, solved = self.members.size
        cdef double primal_reach = self.inspect(self.simplex.primal, solved, NEARLY_TIGHT)
        cdef double dual_reach = self.inspect(self.simplex.dual, solved, NEARLY_TIGHT)
        self.objective = 0
        for i in range(self.simplex.primal.size):
            self.objective += abs(self.simplex.primal.x[i])
            u = self.simplex.dual.x[i]
            bound += self.members.xty[self.simplex.dual.slot[i]] * u - penalty * abs(u)
        if primal_reach > penalty:
            violation = (primal_reach - penalty) / (penalty or self.design.target.largest_xty)
        if self.objective == 0:
            return violation
        return max(abs(1 - bound / max(dual_reach, 1) / self.objective), violation, DBL_EPSILON)

    cdef void prune(self) noexcept nogil:
        cdef int i, slot
        for slot in range(self.members.size):
            self.values[slot] = min(room(self.simplex.primal, slot), room(self.simplex.dual, slot))
        for i in range(self.simplex.primal.size):
            self.values[self.simplex.primal.slot[i]] = self.values[self.simplex.dual.slot[i]] = 0
        i = self.members.size
        if self.members.prune(self.values):
            renumber(self.simplex.primal, self.members.new_slot, i)
            renumber(self.simplex.dual, self.members.new_slot, i)


cdef inline double room(Side side, int slot) noexcept nogil:
    return (1 - abs(side.z[slot]) / side.level if side.level else 1) / side.members.norm[slot]


cdef void renumber(Side side, const int* new_slot, int old_size) noexcept nogil:
    cdef int i
    for i in range(side.size):
        side.slot[i] = new_slot[side.slot[i]]
    for i in range(old_size):
        if new_slot[i] >= 0:
            side.z[new_slot[i]] = side.z[i]
