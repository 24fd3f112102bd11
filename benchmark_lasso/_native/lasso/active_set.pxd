cimport cython

from benchmark_lasso._native.working.cholesky cimport Cholesky


@cython.final
cdef class ActiveSet(Cholesky):
    cdef double* mismatch  # by row: gradient - penalty * sign
    cdef double* step
    cdef int* entering
    cdef int batch

    cdef double setup_cost(self) noexcept nogil
    cdef double pivot_cost(self, int support) noexcept nogil
    cdef int solve(self, double penalty, double accuracy) except -1 nogil
    cdef int factor_support(self) except -1 nogil
    cdef void measure_mismatch(self, double penalty) noexcept nogil
    cdef bint keeps_sign(self, int slot, double penalty) noexcept nogil
    cdef int minimise_on_face(self, double penalty) except -1 nogil
    cdef double distance_to_face_optimum(self, double penalty) noexcept nogil
