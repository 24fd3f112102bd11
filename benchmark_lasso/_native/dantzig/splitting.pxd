cimport cython

from benchmark_lasso._native.dantzig.basis cimport Side
from benchmark_lasso._native.working.working_set cimport WorkingSet

# One member, as if its column had unit norm.
ctypedef struct Point:
    double w, z


@cython.final
cdef class Splitting:
    cdef WorkingSet members
    cdef double penalty
    cdef double scale  # of z beside w, in the projection
    cdef double step   # of the soft threshold
    cdef int size      # of the members, those that have a state
    cdef Point* state
    cdef Point* anchor
    cdef float complex* factor
    cdef float complex* solution
    cdef int* swaps

    cdef void restart(self, double penalty, double curvature) noexcept nogil
    cdef int factorise(self) except -1 nogil
    cdef Point nearest_feasible(self, int slot) noexcept nogil
    cdef int iterate(self, int count) except -1 nogil
    cdef void release(self) noexcept nogil
    cdef void prune(self, double room) noexcept nogil
    cdef void write(self, Side primal, Side dual) noexcept nogil
