cimport cython

from benchmark_lasso._native.design cimport Design

cdef enum:
    REFERENCES = 4


@cython.final
cdef class Screen:
    cdef Design design
    cdef const double* weights  # one per column, or NULL for ones
    cdef int n_open
    cdef float* bar  # weight * largest norm / norm; NaN for a closed column

    cdef double spent  # on lookups, in the `searches` since the last pass
    cdef int searches
    cdef int n_references, most_references, newest
    cdef double* reference[REFERENCES]
    cdef float* cosines[REFERENCES]
    cdef double overlap[REFERENCES][REFERENCES]
    cdef double alignment[REFERENCES]  # of the vector last projected
    cdef float mix[REFERENCES]
    cdef double shrink[REFERENCES]     # 1 / the norm of each reference

    # The columns that the last search computed, and their products with its vector.
    cdef int n_found
    cdef int* found
    cdef double* value

    cdef void allow(self, Py_ssize_t size) noexcept nogil
    cdef void close(self, int j) noexcept nogil
    cdef void reopen(self, int j) noexcept nogil
    cdef bint is_open(self, int j) noexcept nogil
    cdef int search_known(self, const double* v, double length, const double* products,
                          double level, double margin) except -1 nogil
    cdef int search(self, const double* v, double length, double level, double margin,
                    double interest) except -1 nogil
    cdef bint prefers_lookups(self) noexcept nogil
    cdef int make_pass(self, const double* v) except -1 nogil
    cdef int remember(self, const double* v, double length, const double* products) except -1 nogil
    cdef void align(self, const double* v, double length) noexcept nogil
    cdef double project(self) noexcept nogil
    cdef void list_reachable(self, double radius, double level) noexcept nogil
    cdef void list_exact(self, const double* products, double length, double level,
                         double margin) noexcept nogil
