"""What one solve borrows from the process: memory, and a look at pending signals."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy, memset
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap
from posix.stdlib cimport posix_memalign
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from * nogil:
    """
    #include <sys/mman.h>
    static void advise_huge_pages(void *block, size_t size, int wanted) {
    #ifdef MADV_HUGEPAGE
        size_t skip = -(size_t)block % 4096;
        madvise((char *)block + skip, size - skip, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    #endif
    }
    """
    void advise_huge_pages(void*, size_t, bint)

cdef enum:
    SMALL = 1 << 11
    LARGE = 1 << 20
    WORTH_HUGE_PAGES = 1 << 22
cdef double POLL_SECONDS = 0.05


cdef inline Block from_heap(size_t size) noexcept nogil:
    """It starts a cache line, so that no vector in it straddles two."""
    cdef void* start
    if posix_memalign(&start, LINE, size or 1):
        start = NULL
    return Block(start, 0)


cdef inline void give_back(Block block) noexcept nogil:
    if block.mapped:
        munmap(block.start, block.mapped)
    else:
        free(block.start)


@cython.final
cdef class Workspace:
    """Owns every block that it hands out, so an error or an interrupt leaks nothing."""

    def __dealloc__(self):
        for i in range(self.count):
            give_back(self.blocks[i])
        free(self.blocks)

    cdef void* take(self, size_t size) except NULL nogil:
        """For an array that is sized for the worst case: it costs memory only where written."""
        if size < LARGE:
            return self.own(from_heap(size) if size >= SMALL else Block(malloc(size or 1), 0))
        # On the heap, one write could bring in a huge page.
        cdef void* start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        self.own(Block(NULL, 0) if start == MAP_FAILED else Block(start, size))
        advise_huge_pages(start, size, False)
        return start

    cdef void* take_to_fill(self, size_t size) except NULL nogil:
        """For an aligned block that is filled, which costs less than faulting in small pages."""
        cdef void* start = self.own(from_heap(size))
        if size >= WORTH_HUGE_PAGES:
            advise_huge_pages(start, size, True)
        return start

    cdef void* zeroed(self, size_t size) except NULL nogil:
        return memset(self.take(size), 0, size if size < LARGE else 0)  # a new mapping is zeros

    cdef double* doubles(self, size_t count) except NULL nogil:
        return <double*> self.take(count * sizeof(double))

    cdef double* doubles_to_fill(self, size_t count) except NULL nogil:
        return <double*> self.take_to_fill(count * sizeof(double))

    cdef int* ints(self, size_t count) except NULL nogil:
        return <int*> self.take(count * sizeof(int))

    cdef double* copy(self, vector) except? NULL:
        """A copy of a contiguous float64 array; NULL for None."""
        if vector is None:
            return NULL
        cdef const double[::1] values = vector
        cdef size_t size = len(values) * sizeof(double)
        return <double*> memcpy(self.take_to_fill(size), &values[0], size)

    cdef void release(self, void* start) noexcept nogil:
        cdef int i
        for i in range(self.count):
            if self.blocks[i].start == start:
                give_back(self.blocks[i])
                self.count -= 1
                self.blocks[i] = self.blocks[self.count]
                return

    cdef void* own(self, Block block) except NULL nogil:
        cdef void* longer
        if self.count == self.capacity:
            longer = realloc(self.blocks, (2 * self.capacity + 60) * sizeof(Block))
            if longer != NULL:
                self.blocks = <Block*> longer
                self.capacity = 2 * self.capacity + 60
        if block.start == NULL or self.count == self.capacity:
            give_back(block)
            with gil:
                raise MemoryError("the solver could not allocate its work arrays")
        self.blocks[self.count] = block
        self.count += 1
        return block.start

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
