"""What one solve borrows from the process: memory, and a look at pending signals."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy
from posix.stdlib cimport posix_memalign
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from * nogil:
    """
    #include <sys/mman.h>
    /* As NumPy does: faulting a large block in by small pages costs more than filling it. */
    static void prefer_huge_pages(void *block, size_t size) {
    #ifdef MADV_HUGEPAGE
        size_t skip = -(size_t)block % 4096;
        if (size >= 1 << 22) madvise((char *)block + skip, size - skip, MADV_HUGEPAGE);
    #endif
    }
    """
    void prefer_huge_pages(void*, size_t)

cdef enum:
    HUGE_PAGE = 1 << 21
cdef double POLL_SECONDS = 0.05


cdef inline void* aligned(size_t size, size_t boundary) noexcept nogil:
    cdef void* block
    return NULL if posix_memalign(&block, boundary, size or 1) else block


@cython.final
cdef class Workspace:
    """Owns every block that it hands out, so an error or an interrupt leaks nothing.

    A block costs memory only where it is written, so callers size arrays for the worst case.
    """

    def __dealloc__(self):
        for i in range(self.count):
            free(self.blocks[i])
        free(self.blocks)

    cdef void* take(self, size_t size) except NULL nogil:
        """A block that starts a cache line, so that no vector in it straddles two."""
        return self.own(aligned(size, LINE), size)

    cdef void* take_to_fill(self, size_t size) except NULL nogil:
        """For a block that will all be written, so that whole huge pages waste little."""
        if size < HUGE_PAGE // 2:
            return self.take(size)
        size = max((size // HUGE_PAGE + 1) * HUGE_PAGE, 2 * HUGE_PAGE)
        return self.own(aligned(size, HUGE_PAGE), size)

    cdef void* zeroed(self, size_t size) except NULL nogil:
        return self.own(calloc(size + 1, 1), 0)

    cdef double* doubles(self, size_t count) except NULL nogil:
        return <double*> self.take(count * sizeof(double))

    cdef int* ints(self, size_t count) except NULL nogil:
        return <int*> self.take(count * sizeof(int))

    cdef double* copy(self, vector) except? NULL:
        """A copy of a contiguous float64 array; NULL for None."""
        if vector is None:
            return NULL
        cdef const double[::1] values = vector
        return <double*> memcpy(self.doubles(len(values)), &values[0], len(values) * sizeof(double))

    cdef void release(self, void* block) noexcept nogil:
        cdef int i
        for i in range(self.count):
            if self.blocks[i] == block:
                free(self.blocks[i])
                self.count -= 1
                self.blocks[i] = self.blocks[self.count]
                return

    cdef void* own(self, void* block, size_t size) except NULL nogil:
        cdef void* longer
        if self.count == self.capacity:
            longer = realloc(self.blocks, (2 * self.capacity + 64) * sizeof(void*))
            if longer != NULL:
                self.blocks = <void**> longer
                self.capacity = 2 * self.capacity + 64
        if block == NULL or self.count == self.capacity:
            free(block)
            with gil:
                raise MemoryError("the solver could not allocate its work arrays")
        prefer_huge_pages(block, size)
        self.blocks[self.count] = block
        self.count += 1
        return block

    cdef int poll(self) except -1 nogil:
        """Raise KeyboardInterrupt after Ctrl-C. Cheap enough to call from any outer loop."""
        cdef timespec clock
        clock_gettime(CLOCK_MONOTONIC, &clock)
        cdef double now = clock.tv_sec + 1e-9 * clock.tv_nsec
        if self.polled == 0:
            self.polled = now
        elif now > self.polled + POLL_SECONDS:
            self.polled = now
            with gil:
                PyErr_CheckSignals()
        return 0
