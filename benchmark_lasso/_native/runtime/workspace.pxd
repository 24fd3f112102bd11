cimport cython

cdef enum:
    LINE = 64  # bytes in a cache line


ctypedef struct Block:
    void* start
    size_t mapped  # its size, or 0 if it is on the heap


@cython.final
cdef class Workspace:
    cdef Block* blocks
    cdef int count, capacity
    cdef char* slab
    cdef size_t slab_left

    cdef void* take(self, size_t size) except NULL nogil
    cdef void* take_to_fill(self, size_t size) except NULL nogil
    cdef void* cut(self, size_t size) except NULL nogil
    cdef void* zeroed(self, size_t size) except NULL nogil
    cdef double* doubles(self, size_t count) except NULL nogil
    cdef double* doubles_to_fill(self, size_t count) except NULL nogil
    cdef int* ints(self, size_t count) except NULL nogil
    cdef float* floats(self, size_t count) except NULL nogil
    cdef double* copy(self, vector, size_t count) except? NULL
    cdef void release(self, void* start) noexcept nogil
    cdef void* own(self, Block block) except NULL nogil
