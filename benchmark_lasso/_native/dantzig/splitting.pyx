"""A first-order method, which gets near the optimal basis in the time of a hundred pivots.

With unit-norm columns, the Dantzig selector asks for (w, z) on the subspace z = G w, with z in a
box around X'y and w of least weighted l1 norm. Peaceman and Rachford's splitting reflects in turn
through the two parts. Halpern's averaging with an anchor, renewed now and then, makes it converge.

The projection of (a, d) on the subspace, with z scaled by s, is one complex solve: if
(I + i s G) x = a + i s d, then w = Re x and z = d - Im x / s. Unlike the real system, that does not
square the condition number, so float32 serves.
"""

cimport cython
from libc.math cimport copysign
from scipy.linalg.cython_lapack cimport csytrf, csytrs

from benchmark_lasso._native.dantzig.basis cimport Side
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef double STEP = 1.5     # penalties, over the curvature
cdef double RENEWAL = 0.3  # of the iterations so far, after which the anchor moves
cdef enum:
    FIRST_RENEWAL = 20
    LAPACK_BLOCK = 64


@cython.final
cdef class Splitting:
    def __cinit__(self, WorkingSet members):
        cdef int p = members.design.p
        self.members = members
        self.state = <Point*> members.design.space.take(p * sizeof(Point))
        self.anchor = <Point*> members.design.space.take(p * sizeof(Point))
        self.solution = <float complex*> members.design.space.take(p * sizeof(float complex))
        self.swaps = members.design.space.ints(p)

    cdef void restart(self, double penalty, double curvature) noexcept nogil:
        """`curvature` is a typical eigenvalue of G on the support."""
        self.size, self.penalty = 0, penalty
        self.scale, self.step = 1 / curvature, STEP * penalty / curvature

    cdef int factorise(self) except -1 nogil:
        """For the present members. New ones start from their coefficients."""
        cdef int failed, size = self.members.size, room = LAPACK_BLOCK * size
        cdef const double* norm = self.members.norm
        cdef Py_ssize_t i, j
        self.members.fill_gram()
        self.members.gradient_from_gram()
        for i in range(self.size, size):
            self.state[i] = Point(self.members.coef[i] * norm[i],
                                  (self.members.xty[i] - self.members.gradient[i]) / norm[i])
        self.size = size
        self.release()
        self.factor = <float complex*> self.members.design.space.take_to_fill(
            (size * <Py_ssize_t> size + room) * sizeof(float complex))
        for j in range(size):
            for i in range(j, size):
                self.factor[j * size + i].real = i == j
                self.factor[j * size + i].imag = (
                    self.scale * self.members.gram[j * self.members.ld + i] / (norm[i] * norm[j]))
        # No eigenvalue is nearer to zero than 1, so this cannot fail.
        csytrf("L", &size, self.factor, &size, self.swaps, self.factor + size * <Py_ssize_t> size,
               &room, &failed)
        return 0

    cdef inline Point nearest_feasible(self, int slot) noexcept nogil:
        """The state's w, soft-thresholded, and its z, clipped to the box."""
        cdef double norm = self.members.norm[slot], middle = self.members.xty[slot]
        cdef Point s = self.state[slot]
        return Point(copysign(max(abs(s.w) - self.step / norm, 0), s.w),
                     min(max(s.z, (middle - self.penalty) / norm), (middle + self.penalty) / norm))

    cdef int iterate(self, int count) except -1 nogil:
        cdef int i, done, failed, one = 1, age = 0
        cdef double unit = self.members.target_norm  # which keeps x in the range of float32
        cdef Point feasible, move
        cdef Point* s
        for done in range(count):
            for i in range(self.size):
                feasible = self.nearest_feasible(i)
                self.solution[i].real = (2 * feasible.w - self.state[i].w) / unit
                self.solution[i].imag = (2 * feasible.z - self.state[i].z) / unit * self.scale
            csytrs("L", &self.size, &one, self.factor, &self.size, self.swaps, self.solution,
                   &self.size, &failed)
            age += 1
            if done == 0 or done == count - 1 or age > max(FIRST_RENEWAL, RENEWAL * done):
                age = 0
            for i in range(self.size):
                feasible, s = self.nearest_feasible(i), self.state + i
                move = Point(unit * self.solution[i].real - feasible.w,
                             feasible.z - s.z - unit * self.solution[i].imag / self.scale)
                if age:
                    s.w += (2 * age * move.w + self.anchor[i].w - s.w) / (age + 1)
                    s.z += (2 * age * move.z + self.anchor[i].z - s.z) / (age + 1)
                else:
                    self.anchor[i] = s[0] = Point(s.w + move.w, s.z + move.z)
            self.members.design.threads.poll()
        self.members.design.counters.sweeps += count
        return 0

    cdef void release(self) noexcept nogil:
        self.members.design.space.release(self.factor)
        self.factor = NULL

    cdef void prune(self, double room) noexcept nogil:
        """Drop the members whose two constraints both have this share of room."""
        cdef double norm
        cdef int i, size = 0
        for i in range(self.members.size):
            norm = self.members.norm[i]
            self.members.keep[i] = i >= self.size or (1 - room) < max(
                abs(self.state[i].w) * norm / self.step,
                abs(self.state[i].z * norm - self.members.xty[i]) / self.penalty)
            if i < self.size and self.members.keep[i]:
                self.state[size] = self.state[i]
                size += 1
        self.size = size
        self.members.retain()

    cdef void write(self, Side primal, Side dual) noexcept nogil:
        """The non-zeros of both solutions. Their numbers need not agree."""
        cdef Point feasible
        cdef double u
        cdef int i
        primal.size = dual.size = 0
        for i in range(self.size):
            feasible = self.nearest_feasible(i)
            u = (feasible.z - self.state[i].z) * self.scale ** 2 / self.step
            if feasible.w != 0:
                primal.insert(i, copysign(1, feasible.w), feasible.w / self.members.norm[i])
            if u != 0:
                dual.insert(i, copysign(1, u), u / self.members.norm[i])
