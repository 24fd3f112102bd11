cimport cython

cdef enum:
    MOST_THREADS = 64

# Does the items [start, stop) of a task. `thread` tells apart the calls that may overlap.
ctypedef void (*Work)(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil


@cython.final
cdef class Threads:
    cdef int allowed
    cdef double polled

    cdef int worth(self, double cost) noexcept nogil
    cdef int share(self, Work work, void* task, Py_ssize_t count, Py_ssize_t grain,
                   double cost) except -1 nogil
    cdef int poll(self) except -1 nogil
