"""The memory of one solve."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap
from posix.stdlib cimport posix_memalign

from benchmark_lasso._native.runtime.arrays cimport doubles_of

cdef extern from * nogil:
    """
    #include <sys/mman.h>
    static void advise_huge_pages(void *block, size_t size, int wanted) {
    #ifdef MADV_HUGEPAGE
        size_t skip = -(size_t)block % 4096;
        madvise((char *)block + skip, size - skip, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    #endif
    }
    static void free_one_block(size_t size) { void *volatile block = malloc(size); free(block); }
    #ifdef __SANITIZE_ADDRESS__ /* which can only watch blocks that have their own allocation */
    #define SANITIZED 1
    #else
    #define SANITIZED 0
    #endif
    """
    const bint SANITIZED
    void free_one_block(size_t)
    void advise_huge_pages(void*, size_t, bint)

cdef enum:
    SMALL = 1 << 11  # blocks up to this size are cut from a slab
    SLAB = 1 << 15
    LARGE = 1 << 20
    WORTH_HUGE_PAGES = 1 << 22

# glibc keeps twice the largest block that it has seen freed. With less, it would return the heap to
# the system after each small solve, and the next would spend a third of its time on page faults.
free_one_block(1 << 24)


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
            return self.take_to_fill(size)
        # On the heap, one write could bring in a huge page.
        cdef void* start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        self.own(Block(NULL, 0) if start == MAP_FAILED else Block(start, size))
        advise_huge_pages(start, size, False)
        return start

    cdef void* take_to_fill(self, size_t size) except NULL nogil:
        """For a block that is filled, which costs less than faulting in small pages."""
        if size <= SMALL and not SANITIZED:
            return self.cut(size // LINE * LINE + LINE)
        cdef void* start = self.own(from_heap(size))
        if size >= WORTH_HUGE_PAGES:
            advise_huge_pages(start, size, True)
        return start

    cdef void* cut(self, size_t size) except NULL nogil:
        if size > self.slab_left:
            # Its first line goes unused, so that `release` cannot mistake a piece for the slab.
            self.slab, self.slab_left = <char*> self.own(from_heap(SLAB)) + LINE, SLAB - LINE
        self.slab, self.slab_left = self.slab + size, self.slab_left - size
        return self.slab - size

    cdef void* zeroed(self, size_t size) except NULL nogil:
        return memset(self.take(size), 0, size if size < LARGE else 0)  # a new mapping is zeros

    cdef double* doubles(self, size_t count) except NULL nogil:
        return <double*> self.take(count * sizeof(double))

    cdef double* doubles_to_fill(self, size_t count) except NULL nogil:
        return <double*> self.take_to_fill(count * sizeof(double))

    cdef int* ints(self, size_t count) except NULL nogil:
        return <int*> self.take(count * sizeof(int))

    cdef float* floats(self, size_t count) except NULL nogil:
        """Padded with zeros, so that whole vectors can be read."""
        cdef float* start = <float*> self.take_to_fill(count * sizeof(float) + LINE)
        memset(start + count, 0, LINE)
        return start

    cdef double* copy(self, vector, size_t count) except? NULL:
        """A copy of a contiguous float64 array; NULL for None."""
        if vector is None:
            return NULL
        return <double*> memcpy(self.doubles_to_fill(count), doubles_of(vector, count),
                                count * sizeof(double))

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
