"""Finds every column outside the working set with |x_j'v| near a level, reading few of them.

A few earlier vectors are kept with their products with all of X. Write v as a combination of those
plus a remainder e: then x_j'v is known to within ||x_j|| ||e||, and only the columns that could
reach the level are computed. When they are too many, one full pass makes v a reference.
"""

cimport cython
from libc.float cimport FLT_MAX
from libc.math cimport INFINITY, NAN, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport flag_reachable, narrow_ratios, quad, quad_dots

cdef enum:
    CHUNK = 2048
    CHUNK_WORDS = 256

# The bounds are evaluated in float32. This covers its rounding, relative to what is summed.
cdef double ROUNDING = 2e-6
# A full pass also sharpens later bounds, so it is preferred before the lookups cost as much.
cdef double LOOKUP_SHARE = 0.4


@cython.final
cdef class Screen:
    def __cinit__(self, Design design, weights):
        cdef int j, p = design.p
        self.design = design
        self.bar = <float*> design.space.take_to_fill(p * sizeof(float))
        self.found = design.space.ints(p + 8)
        self.value = design.space.doubles_to_fill(p)
        self.newest = -1
        self.weights = design.space.copy(weights)
        self.allow(max(design.spare_bytes // 3, 3 << 21))
        for j in range(p):
            self.reopen(j)

    cdef void allow(self, Py_ssize_t size) noexcept nogil:
        """Let the references take this many bytes, if that is more than before."""
        cdef Py_ssize_t room = size // (8 * self.design.n + 4 * <Py_ssize_t> self.design.p)
        self.most_references = max(1, self.most_references, min(room, <Py_ssize_t> REFERENCES))

    cdef void close(self, int j) noexcept nogil:
        self.n_open -= self.is_open(j)
        self.bar[j] = NAN

    cdef inline void reopen(self, int j) noexcept nogil:
        """Precondition: j is closed. A zero column, or one of infinite weight, stays so."""
        cdef double weight = self.weights[j] if self.weights else 1
        if self.design.norm[j] > 0 and weight < INFINITY:
            self.bar[j] = <float> min(weight * self.design.largest_norm / self.design.norm[j],
                                      FLT_MAX)
            self.n_open += 1
        else:
            self.bar[j] = NAN

    cdef inline bint is_open(self, int j) noexcept nogil:
        return self.bar[j] == self.bar[j]

    cdef int search_known(self, const double* v, double length, const double* products,
                          double level, double margin) except -1 nogil:
        """`search` for a vector whose norm and products with all of X are known."""
        self.n_found = 0
        if length == 0 or self.n_open == 0:
            return 0
        self.spent = self.searches = 0
        self.align(v, length)
        self.remember(v, length, products)
        self.list_exact(products, length, level, margin)
        return 0

    cdef int search(self, const double* v, double length, double level, double margin,
                    double interest) except -1 nogil:
        """Find at least the open columns with |x_j'v| + margin ||x_j|| >= level weight_j.

        `length` is ||v||. After a full pass, the columns above the lower level `interest` are
        given too.
        """
        self.n_found = 0
        if length == 0 or self.n_open == 0:
            return 0
        self.align(v, length)
        if self.n_references:
            self.list_reachable(self.project() + margin / length, level / length)
            if self.n_found == 0:
                return 0
            if self.prefers_lookups():
                return self.design.correlate(self.found, self.n_found, v, self.value)
        self.make_pass(v)
        self.remember(v, length, self.value)
        self.list_exact(self.value, length, interest, margin)
        return 0

    cdef bint prefers_lookups(self) noexcept nogil:
        """Lookups grow as the references age. Renew them once that lowers the average cost."""
        cdef double cost, limit = (self.design.pass_cost + self.spent) / (self.searches + 1)
        limit = min(limit, LOOKUP_SHARE * self.design.pass_cost)
        if self.n_found > LOOKUP_SHARE * self.design.p:
            return False
        cost = self.design.read_cost(self.found, self.n_found)
        self.spent += cost
        self.searches += 1
        return cost < limit

    cdef int make_pass(self, const double* v) except -1 nogil:
        """Fill `value` by column. Closed columns may be skipped, and then get NaN."""
        cdef int i, j, p = self.design.p
        self.spent = self.searches = 0
        if self.n_references and self.n_open < 0.85 * p:
            self.list_reachable(INFINITY, 0)
            if self.design.read_cost(self.found, self.n_found) < self.design.pass_cost:
                self.design.correlate(self.found, self.n_found, v, self.value)
                i = self.n_found
                for j in range(p - 1, -1, -1):
                    i -= self.is_open(j)
                    self.value[j] = self.value[i] if self.is_open(j) else NAN
                return 0
        return self.design.correlate(NULL, p, v, self.value)

    cdef int remember(self, const double* v, double length, const double* products) except -1 nogil:
        cdef Py_ssize_t i, n = self.design.n
        cdef int slot = (self.newest + 1) % self.most_references
        cdef double shrink = 1 / length
        if slot == self.n_references:
            self.reference[slot] = self.design.space.doubles_to_fill(n)
            self.cosines[slot] = <float*> self.design.space.take_to_fill(
                self.design.p * sizeof(float))
            self.n_references += 1
        self.newest = slot
        self.shrink[slot], self.alignment[slot] = shrink, 1
        memcpy(self.reference[slot], v, n * sizeof(double))
        narrow_ratios(products, self.design.norm, shrink, self.design.p, self.cosines[slot])
        for i in range(self.n_references):
            self.overlap[slot][i] = self.overlap[i][slot] = self.alignment[i]
        return 0

    cdef void align(self, const double* v, double length) noexcept nogil:
        """Get the cosines between v and the references."""
        cdef quad q
        cdef int a
        if self.n_references:
            for a in range(REFERENCES):
                q.x[a], q.shift[a] = self.reference[min(a, self.n_references - 1)], 0
            quad_dots(&q, False, self.design.n, v, self.alignment)
        for a in range(self.n_references):
            self.alignment[a] *= self.shrink[a] / length

    cdef double project(self) noexcept nogil:
        """Fit the aligned vector by the references. Bounds the error of cosines so mixed."""
        cdef double system[REFERENCES][8]
        cdef float* mix = self.mix
        cdef double factor, size = 1, remainder = 1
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
        memset(mix, 0, REFERENCES * sizeof(float))
        for a in range(m):
            mix[a] = <float> (system[a][m] / system[a][a])
            size += abs(mix[a])
        for a in range(m):
            remainder -= 2 * self.alignment[a] * mix[a]
            for b in range(m):
                remainder += self.overlap[a][b] * mix[a] * mix[b]
        return sqrt(max(remainder, 0)) + ROUNDING * size

    cdef void list_reachable(self, double radius, double level) noexcept nogil:
        cdef const float* cosines[REFERENCES]
        cdef float mix[REFERENCES]
        cdef uint64_t words[CHUNK_WORDS]
        cdef char* flag = <char*> words
        cdef float height = <float> min(level / self.design.largest_norm, FLT_MAX)
        cdef int start, size, word, i, count = 0
        cdef int terms = 0
        cdef int* found = self.found
        for i in range(REFERENCES):
            cosines[i], mix[i] = self.cosines[self.newest], 0
            if self.mix[i] != 0:
                cosines[terms], mix[terms] = self.cosines[i], self.mix[i]
                terms += 1
        for start from 0 <= start < self.design.p by CHUNK:
            size = min(<int> CHUNK, self.design.p - start)
            words[(size - 1) // 8] = 0
            flag_reachable(cosines, mix, terms, <float> radius, height, self.bar, start, size, flag)
            for word in range((size + 7) // 8):
                if words[word]:
                    for i in range(8 * word, 8 * word + 8):
                        found[count] = start + i
                        count += flag[i]
        self.n_found = count

    cdef void list_exact(self, const double* products, double length, double level,
                         double margin) noexcept nogil:
        """List by the newest reference alone, whose `products` are known."""
        cdef int i
        for i in range(REFERENCES):
            self.mix[i] = i == self.newest
        self.list_reachable(ROUNDING + margin / length, level / length)
        for i in range(self.n_found):
            self.value[i] = products[self.found[i]]
