"""Finds every column outside the working set with |x_j'v| near a level, reading few of them.

A few earlier vectors are kept with their products with all of X. Write v as a combination of those
plus a remainder e: then x_j'v is known to within ||x_j|| ||e||, and only the columns that could
reach the level are computed. If they are many, the shadow estimates x_j'e to a few percent of that.
If they are still many, one full pass makes v a reference.
"""

cimport cython
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, NAN, sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.kernels.vector cimport four_dots, list_reachable, narrow_ratios
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.working.shadow cimport Shadow

# The bounds are evaluated in float32. This covers its rounding, relative to what is summed.
cdef double ROUNDING = 2e-6
# A full pass also sharpens later bounds, so it is preferred before the lookups cost as much.
cdef double LOOKUP_SHARE = 0.4
cdef double SHADOW_MARGIN = 1.5  # a pass over the shadow leaves some lookups to do
cdef double FEW_CLOSED = 0.15  # of the columns: a pass reads them too


@cython.final
cdef class Screen:
    def __cinit__(self, Design design, weights, bint positive):
        cdef int j, p = design.p
        self.design, self.shadow, self.positive = design, Shadow.__new__(Shadow, design), positive
        self.threshold = design.space.floats(p)
        self.found = design.space.ints(p + 32)
        self.estimates = <float*> design.space.take((p + 32) * sizeof(float))
        self.value = design.space.doubles(p)
        self.newest = -1
        self.weights = design.space.copy(weights, p)
        self.allow(max(design.spare_bytes // 3, 3 << 21))
        for j in range(p):
            self.reopen(j)

    cdef void allow(self, Py_ssize_t size) noexcept nogil:
        """Let the references take this many bytes, if that is more than before."""
        cdef Py_ssize_t room = size // (8 * self.design.n + 4 * <Py_ssize_t> self.design.p)
        self.most_references = max(1, self.most_references, min(room, <Py_ssize_t> REFERENCES))

    cdef void close(self, int j) noexcept nogil:
        self.n_open -= self.is_open(j)
        self.threshold[j] = NAN

    cdef inline void reopen(self, int j) noexcept nogil:
        """Precondition: j is closed. A zero column, or one of infinite weight, stays so."""
        cdef double weight = penalty_weight(self, j)
        if self.design.norm[j] > 0 and weight < INFINITY:
            self.threshold[j] = <float> min(
                weight * self.design.largest_norm / self.design.norm[j], FLT_MAX)
            self.n_open += 1
        else:
            self.threshold[j] = NAN

    cdef inline bint is_open(self, int j) noexcept nogil:
        return self.threshold[j] == self.threshold[j]

    cdef int search_known(self, Query query, const double* products) except -1 nogil:
        """`search` for a vector whose products with all of X are known."""
        self.n_found = self.estimated_length = 0
        if query.length == 0 or self.n_open == 0:
            return 0
        self.align(query)
        return self.take_as_reference(query, products)

    cdef int search(self, Query query) except -1 nogil:
        """Fill `found` and `value`."""
        cdef double cost, spent = 0
        self.n_found = self.estimated_length = 0
        if query.length == 0 or self.n_open == 0:
            return 0
        self.align(query)
        if self.n_references:
            self.project()
            self.list_above(query.level, query)
            cost = self.lookup_cost()
            if cost > LOOKUP_SHARE * self.design.pass_cost:
                self.shadow.make_if_it_pays(max(self.passes_ahead, self.design.counters.passes))
            if self.shadow.words and cost > SHADOW_MARGIN * self.shadow.pass_cost:
                self.sharpen(query)
                self.list_above(query.interest, query)
                cost, spent = self.lookup_cost(), self.shadow.pass_cost
                if cost > spent:
                    if self.settle_for_estimates(query):
                        return 0
                    self.list_above(query.level, query)
                    cost = self.lookup_cost()
            if self.n_found == 0:
                return 0
            if self.prefers_lookups(cost, spent):
                return self.design.correlate(self.found, self.n_found, query.v, self.value)
        self.make_pass(query.v)
        return self.take_as_reference(query, self.value)

    cdef double lookup_cost(self) noexcept nogil:
        if self.n_found > LOOKUP_SHARE * self.design.p:
            return INFINITY
        return self.design.read_cost(self.found, self.n_found)

    cdef bint prefers_lookups(self, double cost, double already) noexcept nogil:
        """Lookups grow as the references age. Renew them once that lowers the average cost."""
        cdef double average = (self.design.pass_cost + self.spent) / (self.searches + 1)
        self.spent += cost + already
        self.searches += 1
        return cost + already < average and cost < LOOKUP_SHARE * self.design.pass_cost

    cdef int sharpen(self, Query query) except -1 nogil:
        """Add to the estimate the shadow's products with the remainder."""
        cdef float* remainder = self.shadow.vector
        cdef const double* reference[REFERENCES]
        cdef double share[REFERENCES]
        cdef double shrink = 1 / query.length
        cdef Py_ssize_t i
        cdef int a
        for a in range(REFERENCES):
            reference[a] = self.reference[min(a, self.n_references - 1)]
            share[a] = self.estimate.factor[a] * self.shrink[a] if a < self.n_references else 0
        for i in range(self.design.n):
            remainder[i] = <float> (
                shrink * query.v[i] - share[0] * reference[0][i] - share[1] * reference[1][i]
                - share[2] * reference[2][i] - share[3] * reference[3][i])
        self.shadow.correlate()
        a = self.estimate.count
        self.estimate.term[a], self.estimate.factor[a] = self.shadow.products, 1
        self.estimate.count += 1
        self.estimate.step = self.shadow.steps
        self.estimate.step_error = <float> (self.shadow.step_error() * self.estimate.radius)
        self.estimate.radius = <float> (self.estimate.radius - self.remainder + ROUNDING)
        return 0

    cdef bint settle_for_estimates(self, Query query) noexcept nogil:
        """Make the estimates the values, if one of them is decisive and none is missing."""
        cdef bint decided = False, missing = False
        cdef int i, j
        self.estimated_length = query.length
        for i in range(self.n_found):
            j = self.found[i]
            self.value[i] = self.estimates[i] * self.design.norm[j] * query.length
            missing |= self.value[i] != self.value[i]
            decided |= (dual_size(self.value[i], self.positive) - value_error(self, j)
                        > query.decisive * penalty_weight(self, j))
        if missing or not decided:
            self.estimated_length = 0
        return self.estimated_length != 0

    cdef int make_pass(self, const double* v) except -1 nogil:
        """Fill `value` by column. Closed columns may be skipped, and then get NaN."""
        cdef int i = 0, j, p = self.design.p
        if self.n_open < (1 - FEW_CLOSED) * p and self.shadow.words == NULL:
            for j in range(p):
                self.found[i] = j
                i += self.is_open(j)
            if self.design.read_cost(self.found, i) < self.design.pass_cost:
                self.design.correlate(self.found, i, v, self.value)
                for j in range(p - 1, -1, -1):
                    i -= self.is_open(j)
                    self.value[j] = self.value[i] if self.is_open(j) else NAN
                return 0
        return self.design.correlate(NULL, p, v, self.value)

    cdef int take_as_reference(self, Query query, const double* products) except -1 nogil:
        """Keep the aligned vector in place of the oldest, and answer the query from it."""
        cdef int i, slot = (self.newest + 1) % self.most_references
        if slot == self.n_references:
            self.reference[slot] = self.design.space.doubles_to_fill(self.design.n)
            self.cosines[slot] = self.design.space.floats(self.design.p)
            self.n_references += 1
        self.newest, self.spent, self.searches = slot, 0, 0
        self.shrink[slot], self.alignment[slot] = 1 / query.length, 1
        memcpy(self.reference[slot], query.v, self.design.n * sizeof(double))
        narrow_ratios(products, self.design.norm, self.shrink[slot], self.design.p,
                      self.cosines[slot])
        for i in range(self.n_references):
            self.overlap[slot][i] = self.overlap[i][slot] = self.alignment[i]
        self.estimate.term[0], self.estimate.factor[0] = self.cosines[slot], 1
        self.estimate.count, self.estimate.step, self.estimate.radius = 1, NULL, ROUNDING
        self.list_above(query.interest, query)
        for i in range(self.n_found):
            self.value[i] = products[self.found[i]]
        return 0

    cdef void align(self, Query query) noexcept nogil:
        """Get the cosines between the vector and the references."""
        cdef const double* reference[REFERENCES]
        cdef int a
        if self.n_references:
            for a in range(REFERENCES):
                reference[a] = self.reference[min(a, self.n_references - 1)]
            four_dots(reference, self.design.n, query.v, self.alignment)
        for a in range(self.n_references):
            self.alignment[a] *= self.shrink[a] / query.length

    cdef void project(self) noexcept nogil:
        """Fit the aligned vector by the references, and make that the estimate."""
        cdef double system[REFERENCES][8]
        cdef float* mix = self.estimate.factor
        cdef double factor, size = 1, square = 1
        cdef int a, b, c, m = self.n_references
        for a in range(m):
            for b in range(m):
                system[a][b] = self.overlap[a][b] + 1e-10 * (a == b)
            system[a][m] = self.alignment[a]
        for a in range(m):  # any mix is valid, so this solve need not be accurate
            for b in range(m):
                if b != a:
                    factor = system[b][a] / system[a][a]
                    for c in range(a, m + 1):
                        system[b][c] -= factor * system[a][c]
        for a in range(m):
            self.estimate.term[a], mix[a] = self.cosines[a], <float> (system[a][m] / system[a][a])
            size += abs(mix[a])
        for a in range(m):
            square -= 2 * self.alignment[a] * mix[a]
            for b in range(m):
                square += self.overlap[a][b] * mix[a] * mix[b]
        self.remainder = sqrt(max(square, 0))
        self.estimate.count, self.estimate.step = m, NULL
        self.estimate.radius = <float> (self.remainder + ROUNDING * size)

    cdef void list_above(self, double level, Query query) noexcept nogil:
        """List the columns that the estimate lets reach this level."""
        cdef cosine_estimate estimate = self.estimate
        estimate.radius = <float> (estimate.radius + query.margin / query.length)
        self.n_found = list_reachable(
            &estimate, <float> min(level / query.length / self.design.largest_norm, FLT_MAX),
            self.threshold, self.design.p, self.found, self.estimates)
