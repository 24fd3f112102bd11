from benchmark_lasso._native.working.working_set cimport WorkingSet


cdef class Cholesky:
    cdef WorkingSet members
    cdef double jitter
    cdef double ridge   # in the factor, which may lag behind the members'
    cdef int size, ld
    cdef int* slot      # of each row of the factor
    cdef char* inside   # by slot
    cdef double* lower  # by columns
    cdef double* work

    cdef int reserve(self, int size) except -1 nogil
    cdef int append(self, const int* slots, int count) except -1 nogil
    cdef double diagonal(self, int slot) noexcept nogil
    cdef double border(self, int slot) noexcept nogil
    cdef void append_bordered(self, int slot, double pivot) noexcept nogil
    cdef bint append_block(self, const int* slots, int count) noexcept nogil
    cdef void remove(self, int row) noexcept nogil
    cdef void clear(self) noexcept nogil
    cdef void release(self) noexcept nogil
    cdef void prune(self, double penalty) noexcept nogil
    cdef void renumber(self) noexcept nogil
    cdef void forward(self, double* v) noexcept nogil
    cdef void backward(self, double* v) noexcept nogil
    cdef double mean_pivot(self) noexcept nogil
    cdef double weakest_pivot(self) noexcept nogil
