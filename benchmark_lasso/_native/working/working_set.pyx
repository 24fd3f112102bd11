"""The columns that a solver works on, their coefficients, and their cached Gram block."""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.kernels.ranking cimport keep_largest
from benchmark_lasso._native.kernels.vector cimport subtract_rows
from benchmark_lasso._native.matrix.design cimport GRAM_LIMIT, Design
from benchmark_lasso._native.working.screen cimport Query, Screen, dual_size, penalty_weight

# Reading the members costs this share of a pass, which would also spare the screen's lookups.
cdef double WORTH_A_PASS = 0.5
cdef enum:
    TALL_ROWS_PER_COLUMN = 50


@cython.final
cdef class WorkingSet:
    """Members are closed in `screen`, which watches all the other columns."""

    def __cinit__(self, Design design, weights, bint positive):
        cdef int p = design.p
        self.design, self.positive, self.target_norm = design, positive, design.target.norm
        self.screen = Screen.__new__(Screen, design, weights, positive)
        self.column = design.space.ints(p)
        self.norm = design.space.doubles(p)
        self.xty = design.space.doubles(p)
        self.weight = design.space.doubles(p)
        self.coef = design.space.doubles(p)
        self.sign = design.space.doubles(p)
        self.previous = design.space.doubles(p)
        self.trend = design.space.doubles(p)
        self.gradient = design.space.doubles(p)
        self.new_slot = design.space.ints(p)
        self.picked = design.space.ints(p + 1)
        self.picked_value = design.space.doubles(p + 1)
        self.keep = <char*> design.space.take(p)
        self.score = design.space.doubles(p + 1)
        self.residual = design.residual
        self.products = design.space.doubles(p)
        # Taking in this many columns costs about one pass over X.
        self.batch = 4 + <int> sqrt(p)
        # On tall data only Gram entries count: the first are cheap, and none should be redone.
        self.tall = design.n > TALL_ROWS_PER_COLUMN * <Py_ssize_t> p
        self.growth, self.spare = 1, 0.25

    cdef void add(self, int j, double gradient) noexcept nogil:
        """Precondition: j is open in the screen."""
        cdef int slot = self.size
        self.size += 1
        self.screen.close(j)
        self.column[slot] = j
        self.norm[slot] = self.design.norm[j]
        self.xty[slot] = self.design.target.xty[j]
        self.weight[slot] = penalty_weight(self.screen, j)
        self.coef[slot] = self.sign[slot] = self.previous[slot] = self.trend[slot] = 0
        self.gradient[slot] = gradient

    cdef int admit(self, double penalty, double level, int most) except -1 nogil:
        """Add the best of the columns that the screen found above `level`. Returns how many."""
        cdef const int* found = self.screen.found
        cdef const double* value = self.screen.value
        cdef int i, count = 0, old = self.size, support = self.pick_nonzero(self.coef)
        cdef int batch = 2 * self.batch - 4 if self.tall and self.size == 0 else self.batch
        cdef double weight, size, copy_level = self.highest_level() if self.is_copy else 0
        for i in range(self.screen.n_found):
            weight, size = penalty_weight(self.screen, found[i]), dual_size(value[i], self.positive)
            self.picked[count] = i
            self.score[count] = (size - penalty * weight) / self.design.norm[found[i]]
            if self.is_copy and self.is_copy[found[i]]:  # it must do better than its original
                count += size > max(penalty, copy_level) * weight
            else:
                count += size >= 0.999 * level * weight
        count = keep_largest(self.score, self.picked, count,
                             min(most, max(batch, self.growth * support)))
        for i in range(count):
            self.add(found[self.picked[i]], value[self.picked[i]])
        self.screen.n_found = 0
        if old or 4 * count < self.design.p:  # else this may be the only round
            self.design.hold(self.column, self.size)
        if self.screen.estimated_length:
            self.design.correlate(self.column + old, count, self.residual, self.gradient + old)
        return count

    cdef double highest_level(self) noexcept nogil:
        """The largest gradient for its weight, among the penalised members."""
        cdef double level = 0
        cdef int slot
        for slot in range(self.size):
            if self.weight[slot]:
                level = max(level,
                            dual_size(self.gradient[slot], self.positive) / self.weight[slot])
        return level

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
        if self.screen.n_open == 0 or p > GRAM_LIMIT or self.design.has_rows and (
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
            self.new_slot[slot] = size if keep[slot] else -1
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

    cdef void set_ridge(self, double ridge) noexcept nogil:
        self.subtract_ridge(ridge - self.ridge)
        self.ridge = ridge

    cdef int fill_gram(self) except -1 nogil:
        cdef Py_ssize_t ld, i, j, tile, start = self.filled, stop = self.size
        cdef double* gram
        if start == stop:
            return 0
        if self.size > self.ld:
            ld = max(self.size, min(self.design.p, with_room(self.size), <int> GRAM_LIMIT))
            ld = (ld + 7) // 8 * 8 | 8  # an odd count of cache lines keeps rows from colliding
            gram = self.design.space.doubles_to_fill(ld * ld)
            for j in range(self.filled):
                memcpy(gram + j * ld, self.gram + j * self.ld, self.filled * sizeof(double))
            self.design.space.release(self.gram)
            self.gram, self.ld = gram, ld
        gram, ld = self.gram, self.ld
        self.design.gram(self.column, start, stop, gram, ld)
        for tile in range(start, stop, 16):
            for i in range(min(tile + 16, stop)):
                for j in range(max(tile, i + 1), min(tile + 16, stop)):
                    gram[i * ld + j] = gram[j * ld + i]
        self.filled = stop
        return 0

    cdef double coherence(self) noexcept nogil:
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
        subtract_rows(self.gram, self.ld, slots, values, count, self.size, out)

    cdef int subtract_columns(self, const double* values, double* out) except -1 nogil:
        """out -= X values, with one value per member."""
        cdef int count = self.pick_columns(values)
        return self.design.subtract(self.picked, self.picked_value, count, out)

    cdef void gradient_from_gram(self) noexcept nogil:
        cdef int count = self.pick_nonzero(self.coef)
        memcpy(self.gradient, self.xty, self.size * sizeof(double))
        self.subtract_gram(self.picked, self.picked_value, count, self.gradient)
        self.subtract_ridge(self.ridge)

    cdef int update_residual(self) except -1 nogil:
        """Whoever changes `coef` clears `has_residual`."""
        if self.has_residual:
            return 0
        cdef int count = self.pick_columns(self.coef)
        self.design.write_target(self.residual)
        self.has_products = self.design.subtract_and_correlate(
            self.picked, self.picked_value, count, self.residual, self.products)
        self.has_residual = True
        return 0

    cdef int measure_gradient(self) except -1 nogil:
        """From X itself."""
        cdef int slot
        self.update_residual()
        if not self.has_products and self.screen.n_open and (
            self.design.read_cost(self.column, self.size) > WORTH_A_PASS * self.design.pass_cost
        ):
            self.design.correlate(NULL, self.design.p, self.residual, self.products)
            self.has_products = True
        if self.has_products:
            for slot in range(self.size):
                self.gradient[slot] = self.products[self.column[slot]]
        else:
            self.design.correlate(self.column, self.size, self.residual, self.gradient)
        self.subtract_ridge(self.ridge)
        return 0

    cdef void subtract_ridge(self, double ridge) noexcept nogil:
        cdef int slot
        for slot in range(self.size if ridge else 0):
            self.gradient[slot] -= ridge * self.weight[slot] * self.coef[slot]

    cdef double ridge_term(self) noexcept nogil:
        """Twice its part of the objective."""
        cdef double total = 0
        cdef int slot
        for slot in range(self.size if self.ridge else 0):
            total += self.weight[slot] * self.coef[slot] ** 2
        return self.ridge * total

    cdef int search_target(self, double level, double margin) except -1 nogil:
        """Search the screen at zero coefficients, where X'r is X'y."""
        self.design.write_target(self.residual)
        return self.screen.search_known(
            Query(self.residual, self.target_norm, level, margin, level, level),
            self.design.target.xty)

    cdef double noise(self) noexcept nogil:
        """The rounding error to expect in x_j'r, per unit of ||x_j||."""
        cdef double total = self.target_norm ** 2
        cdef int slot
        for slot in range(self.size):
            total += (self.coef[slot] * self.norm[slot]) ** 2
        return 2 * DBL_EPSILON * sqrt(total)

    cdef double write(self, double* coefs) noexcept nogil:
        """Scatter the coefficients, in the units of X, into p zeros. Returns the intercept."""
        cdef int i, count = self.pick_columns(self.coef)
        cdef const double* values = self.design.in_stored_units(self.picked, self.picked_value,
                                                                count)
        cdef double intercept = self.design.target.mean
        for i in range(count):
            coefs[self.picked[i]] = values[i]
            intercept -= values[i] * self.design.matrix.mean[self.picked[i]]
        return intercept
