"""Members that are nearly multiples of each other. One of them can do the work of all.

They are told by their products with a few random vectors, which for unit columns differ by about
the distance between them.
"""

from benchmark_lasso._native.kernels.ranking cimport keep_largest, next_random
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef enum:
    PROBES = 5
cdef double NEAR = 0.01  # unrelated columns pass all the probes about once in 1e10


cdef int probe(WorkingSet members, int first, double* products) except -1 nogil:
    """Fill one row for each probe. Entries have a variance of one."""
    cdef Py_ssize_t i, k, count = members.size - first
    cdef double* v = members.design.space.doubles_to_fill(members.design.n)
    cdef unsigned long long seed = 0
    for k in range(PROBES):
        for i in range(members.design.n):
            v[i] = (next_random(&seed) * 2.0 ** -32 - 0.5) * 12 ** 0.5
        members.design.correlate(members.column + first, count, v, products + k * count)
        for i in range(count):
            products[k * count + i] /= members.norm[first + i]
    members.design.space.release(v)
    return 0


cdef inline double direction(const double* products, Py_ssize_t count, int a, int b) noexcept nogil:
    """1 or -1 if b is near that multiple of a; otherwise 0."""
    cdef double along = 0, against = 0
    cdef int k
    for k in range(PROBES):
        along = max(along, abs(products[k * count + a] - products[k * count + b]))
        against = max(against, abs(products[k * count + a] + products[k * count + b]))
    return 1 if along < NEAR else -1 if against < NEAR else 0


cdef int merge_copies(WorkingSet members, int first) except -1 nogil:
    """Among the members from slot `first` on, give each group's coefficients to the one whose
    gradient is largest for its weight. Clears `keep` for the others, and returns their number.
    """
    cdef int i, j, a, b, merged = 0, count = members.size - first
    cdef double* products = members.design.space.doubles(PROBES * <Py_ssize_t> count)
    cdef double* key = members.score
    cdef int* order = members.picked
    cdef double sign
    probe(members, first, products)
    for i in range(members.size):
        members.keep[i] = True
    for i in range(count):
        key[i], order[i] = abs(products[i]), i
    keep_largest(key, order, count, count)
    for i in range(count):
        for j in range(i + 1, count):
            a, b = first + order[i], first + order[j]
            if key[i] - key[j] > NEAR or not members.keep[a]:
                break
            sign = direction(products, count, order[i], order[j]) if members.keep[b] else 0
            if sign > 0 or (sign < 0 and not members.positive):
                if (abs(members.gradient[b]) * members.weight[a]
                        > abs(members.gradient[a]) * members.weight[b] or members.weight[b] == 0):
                    a, b = b, a
                members.coef[a] += sign * members.coef[b] * members.norm[b] / members.norm[a]
                members.coef[b], members.keep[b] = 0, False
                merged += 1
    members.design.space.release(products)
    members.has_residual &= merged == 0
    return merged
