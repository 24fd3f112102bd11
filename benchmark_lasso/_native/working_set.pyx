"""The columns that a solver works on, their coefficients, and their cached Gram block."""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.ranking cimport keep_largest
from benchmark_lasso._native.screen cimport Screen
from benchmark_lasso._native.vector cimport quad, quad_axpy

cdef enum:
    GRAM_STRIP = 1024  # new columns per call on the design, which bounds the wait for Ctrl-C


@cython.final
cdef class WorkingSet:
    """Members are closed in `screen`, which watches all the other columns."""

    def __cinit__(self, Design design, weights, bint positive):
        cdef int p = design.p
        self.design, self.screen, self.positive = design, Screen(design, weights), positive
        self.column = design.space.ints(p)
        self.norm = design.space.doubles(p)
        self.xty = design.space.doubles(p)
        self.weight = design.space.doubles(p)
        self.coef = design.space.doubles(p)
        self.sign = design.space.doubles(p)
        self.previous = design.space.doubles(p)
        self.trend = design.space.doubles(p)
        self.gradient = design.space.doubles(p)
        self.moved = design.space.ints(p)
        self.picked = design.space.ints(p + 1)
        self.picked_value = design.space.doubles(p + 1)
        self.keep = <char*> design.space.take(p)
        self.score = design.space.doubles(p + 1)
        self.residual = design.take_vector()
        self.products = design.space.doubles(p)
        # Taking in this many columns costs about one pass over X.
        self.batch = 4 + <int> sqrt(p)
        # On tall data only Gram entries count: the first are cheap, and none should be redone.
        self.tall = design.n > 50 * <Py_ssize_t> p
        self.growth, self.spare = 1, 0.25

    cdef void add(self, int j, double gradient) noexcept nogil:
        """Precondition: j is open in the screen."""
        cdef int slot = self.size
        self.size += 1
        self.screen.close(j)
        self.column[slot] = j
        self.norm[slot] = self.design.norm[j]
        self.xty[slot] = self.design.xty[j]
        self.weight[slot] = self.screen.weights[j] if self.screen.weights else 1
        self.coef[slot] = self.sign[slot] = self.previous[slot] = self.trend[slot] = 0
        self.gradient[slot] = gradient

    cdef int admit(self, double penalty, double level, int most) except -1 nogil:
        """Add the best of the columns that the screen found above `level`. Returns how many."""
        cdef const double* weights = self.screen.weights
        cdef const int* found = self.screen.found
        cdef const double* value = self.screen.value
        cdef int i, count = 0, support = self.pick_nonzero(self.coef)
        cdef int batch = 2 * self.batch - 4 if self.tall and self.size == 0 else self.batch
        cdef double weight, pulled
        for i in range(self.screen.n_found):
            weight = weights[found[i]] if weights else 1
            pulled = pull(value[i], self.positive)
            self.picked[count] = i
            self.score[count] = (pulled - penalty * weight) / self.design.norm[found[i]]
            count += pulled >= 0.999 * level * weight
        count = keep_largest(self.score, self.picked, count,
                             min(most, max(batch, self.growth * support)))
        for i in range(count):
            self.add(found[self.picked[i]], value[self.picked[i]])
        self.screen.n_found = 0
        if self.size > count or 4 * count < self.design.p:  # else this may be the only round
            self.design.hold(self.column, self.size)
        return count

    cdef int admit_all(self) except -1 nogil:
        cdef int j
        for j in range(self.design.p):
            if self.screen.is_open(j):
                self.add(j, 0)
        self.fill_gram()
        self.gradient_from_gram()
        return 0

    cdef int admit_all_if_cheaper(self, double rounds, double growth) except -1 nogil:
        """With every column in the Gram block, those rounds never read X.

        `growth` is how many columns they would have added to the block anyway.
        """
        cdef double p = self.design.p, anyway = min(self.filled + growth, p)
        if self.screen.n_open == 0 or p > GRAM_LIMIT or (
            0.5 * (p - anyway ** 2 / p) * self.design.gram_cost(NULL, self.design.p)
            > rounds * self.design.round_cost - self.design.gather_cost
        ):
            return False
        self.admit_all()
        return True

    cdef bint prune(self, const double* slack) noexcept nogil:
        """If members of positive slack are many, keep only those of least. Says if it did."""
        cdef int slot, i, room, count = 0
        if self.screen.n_open == 0:
            return False
        for slot in range(self.size):
            self.keep[slot] = slack[slot] <= 0
            self.picked[count], self.score[count] = slot, -slack[slot]
            count += not self.keep[slot]
        room = <int> (self.spare * max(self.batch, self.size - count))
        if count <= 2 * room or (self.filled and self.tall):
            return False
        for i in range(keep_largest(self.score, self.picked, count, room)):
            self.keep[self.picked[i]] = True
        self.retain()
        return True

    cdef void retain(self) noexcept nogil:
        """Drop the members that are not marked in `keep`. The order is kept."""
        cdef const char* keep = self.keep
        cdef int slot, i, size = 0, filled = 0
        cdef double* source
        cdef double* row
        for slot in range(self.size):
            self.moved[slot] = size if keep[slot] else -1
            if not keep[slot]:
                self.screen.reopen(self.column[slot])
                continue
            self.picked[size] = slot
            self.column[size] = self.column[slot]
            self.norm[size] = self.norm[slot]
            self.xty[size] = self.xty[slot]
            self.weight[size] = self.weight[slot]
            self.coef[size] = self.coef[slot]
            self.sign[size] = self.sign[slot]
            self.previous[size] = self.previous[slot]
            self.gradient[size] = self.gradient[slot]
            size += 1
            filled += slot < self.filled
        for slot in range(filled):
            source, row = self.gram + self.picked[slot] * self.ld, self.gram + slot * self.ld
            for i in range(filled):
                row[i] = source[self.picked[i]]
        self.size, self.filled = size, filled

    cdef int fill_gram(self) except -1 nogil:
        cdef Py_ssize_t ld, i, j, tile, start, stop
        cdef double* gram
        if self.size > self.ld:
            ld = max(self.size, min(self.design.p, with_room(self.size), <int> GRAM_LIMIT))
            ld = (ld + 7) // 8 * 8 | 8  # an odd count of cache lines keeps rows from colliding
            gram = self.design.space.doubles_to_fill(ld * ld)
            for j in range(self.filled):
                memcpy(gram + j * ld, self.gram + j * self.ld, self.filled * sizeof(double))
            self.design.space.release(self.gram)
            self.gram, self.ld = gram, ld
        gram, ld = self.gram, self.ld
        while self.filled < self.size:
            start, stop = self.filled, min(self.size, self.filled + GRAM_STRIP)
            self.design.gram(self.column, start, stop, gram, ld)
            for tile in range(start, stop, 16):
                for i in range(min(tile + 16, stop)):
                    for j in range(max(tile, i + 1), min(tile + 16, stop)):
                        gram[i * ld + j] = gram[j * ld + i]
            self.filled = stop
        return 0

    cdef double crowding(self) noexcept nogil:
        """The sum of a member's squared correlations with the others, judged from a few."""
        cdef int i, j, seen = min(self.filled, 8), step = self.filled // max(seen, 1)
        cdef double total = 0
        for i from 0 <= i < seen * step by step:
            for j in range(self.filled):
                total += (self.gram[i * self.ld + j] / (self.norm[i] * self.norm[j])) ** 2
        return max(total / seen - 1, 0) if seen else 0

    cdef double gram_backlog(self) noexcept nogil:
        """The cost of `fill_gram`."""
        cdef int new = self.size - self.filled
        if new == 0:
            return 0
        return (new + 2) * (self.design.gram_cost(self.column, self.filled)
                            + 0.5 * self.design.gram_cost(self.column + self.filled, new))

    cdef int pick_nonzero(self, const double* values) noexcept nogil:
        """List the slots with a non-zero value in `picked` and `picked_value`."""
        cdef int slot, count = 0
        for slot in range(self.size):
            self.picked[count], self.picked_value[count] = slot, values[slot]
            count += values[slot] != 0
        return count

    cdef int pick_columns(self, const double* values) noexcept nogil:
        """As `pick_nonzero`, with columns in place of slots."""
        cdef int i, count = self.pick_nonzero(values)
        for i in range(count):
            self.picked[i] = self.column[self.picked[i]]
        return count

    cdef void subtract_gram(self, const int* slots, const double* values, int count,
                            double* out) noexcept nogil:
        """out -= the combination of these rows of the Gram block."""
        cdef quad q
        cdef double a[4]
        cdef int first, c
        for first in range(0, count, 4):
            for c in range(4):
                q.x[c], q.shift[c] = self.gram + slots[min(first + c, count - 1)] * self.ld, 0
                a[c] = -values[first + c] if first + c < count else 0
            quad_axpy(&q, False, self.size, a, out)

    cdef int subtract_columns(self, const double* values, double* out) except -1 nogil:
        """out -= X values, with one value per member."""
        cdef int count = self.pick_columns(values)
        return self.design.subtract(self.picked, self.picked_value, count, out)

    cdef void gradient_from_gram(self) noexcept nogil:
        cdef int count = self.pick_nonzero(self.coef)
        memcpy(self.gradient, self.xty, self.size * sizeof(double))
        self.subtract_gram(self.picked, self.picked_value, count, self.gradient)

    cdef int update_residual(self) except -1 nogil:
        """Returns whether `products` was filled as well."""
        cdef int count = self.pick_columns(self.coef)
        self.design.write_target(self.residual)
        return self.design.subtract_and_correlate(self.picked, self.picked_value, count,
                                                  self.residual, self.products)

    cdef int search_target(self, double level, double margin) except -1 nogil:
        """Search the screen at zero coefficients, where X'r is X'y."""
        self.design.write_target(self.residual)
        return self.screen.search_known(self.residual, self.design.target_norm, self.design.xty,
                                        level, margin)

    cdef double noise(self) noexcept nogil:
        """The rounding error to expect in x_j'r, per unit of ||x_j||."""
        cdef double total = self.design.target_norm ** 2
        cdef int slot
        for slot in range(self.size):
            total += (self.coef[slot] * self.norm[slot]) ** 2
        return 2 * DBL_EPSILON * sqrt(total)

    cdef double write(self, double* coefs) noexcept nogil:
        """Scatter the coefficients into p zeros, and return the intercept."""
        cdef double intercept = self.design.target_mean
        cdef int slot
        for slot in range(self.size):
            if self.coef[slot] != 0:
                coefs[self.column[slot]] = self.coef[slot]
                intercept -= self.coef[slot] * self.design.mean[self.column[slot]]
        return intercept
