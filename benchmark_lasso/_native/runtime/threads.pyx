"""Long loops, shared among threads and open to Ctrl-C.

Threads live for one loop, so there is no pool to break under fork or to share between callers.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from benchmark_lasso._native.costs cimport costs


cdef extern from "<pthread.h>" nogil:
    ctypedef size_t pthread_t
    int pthread_create(pthread_t*, void*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)

cdef extern from * nogil:
    Py_ssize_t claim "__sync_fetch_and_add"(Py_ssize_t*, Py_ssize_t)

cdef double POLL_SECONDS = 0.05
cdef double LONGEST_PIECE = 1e7  # nanoseconds


ctypedef struct Loop:
    Work work
    void* task
    Py_ssize_t count, step, claimed
    Py_ssize_t helpers


cdef inline bint do_piece(Loop* loop, int thread) noexcept nogil:
    cdef Py_ssize_t start = claim(&loop.claimed, loop.step)
    if start < loop.count:
        loop.work(loop.task, start, min(start + loop.step, loop.count), thread)
    return start < loop.count


cdef void* help_with(void* loop) noexcept nogil:
    cdef int thread = 1 + claim(&(<Loop*> loop).helpers, 1)
    while do_piece(<Loop*> loop, thread):
        pass
    return NULL


cdef inline void join(pthread_t* helpers, int count) noexcept nogil:
    for i in range(count):
        pthread_join(helpers[i], NULL)


@cython.final
cdef class Threads:
    def __cinit__(self, int allowed):
        self.allowed = max(1, min(allowed, <int> MOST_THREADS))

    cdef int worth(self, double cost) noexcept nogil:
        """How many threads a loop of this cost repays."""
        return <int> max(1, min(cost / costs.thread_share, self.allowed))

    cdef int share(self, Work work, void* task, Py_ssize_t count, Py_ssize_t grain,
                   double cost) except -1 nogil:
        """Do `count` items, in pieces that are multiples of `grain`.

        Pieces must write to separate places, so that it does not matter which thread takes which.
        """
        cdef pthread_t helpers[MOST_THREADS]
        cdef int started = 0, threads = self.worth(cost)
        cdef double pieces = max(cost / LONGEST_PIECE, 1 if threads == 1 else 8 * threads)
        cdef Py_ssize_t step = (1 + <Py_ssize_t> (count / pieces) // grain) * grain
        cdef Loop loop = Loop(work, task, count, step, 0, 0)
        if count <= loop.step:
            if count:
                work(task, 0, count, 0)
            return 0
        for _ in range(threads - 1):  # if one cannot start, the others do its part
            started += pthread_create(helpers + started, NULL, help_with, &loop) == 0
        try:
            while do_piece(&loop, 0):
                self.poll()
        finally:
            claim(&loop.claimed, count)
            join(helpers, started)
        return 0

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
