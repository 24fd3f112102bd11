cimport cython

from benchmark_lasso._native.kernels.vector cimport cosine_estimate
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.working.shadow cimport Shadow

cdef enum:
    REFERENCES = 4


# Wanted: each open column with |x_j'v| + margin ||x_j|| >= level weight_j.
ctypedef struct Query:
    const double* v
    double length    # ||v||
    double level
    double margin
    double interest  # a lower level, down to which columns are given if they come cheaply
    double decisive  # if a column is surely above this level, estimates will do


@cython.final
cdef class Screen:
    cdef Design design
    cdef Shadow shadow
    cdef const double* weights  # one per column, or NULL for ones
    cdef bint positive
    cdef int n_open
    cdef float* threshold  # weight * largest norm / norm; NaN for a closed column

    cdef double spent  # in the `searches` since the last pass
    cdef int searches
    cdef double passes_ahead  # as the solver forecasts
    cdef int n_references, most_references, newest
    cdef double* reference[REFERENCES]
    cdef float* cosines[REFERENCES]
    cdef double overlap[REFERENCES][REFERENCES]
    cdef double alignment[REFERENCES]  # of the vector last projected
    cdef double shrink[REFERENCES]     # 1 / the norm of each reference
    cdef cosine_estimate estimate
    cdef double remainder  # the norm of what the references leave of a unit vector
    cdef float* estimates  # of the columns found

    # The columns that the last search found, and their products with its vector.
    cdef int n_found
    cdef int* found
    cdef double* value
    cdef double estimated_length  # of that vector, if the products are estimates; else zero

    cdef void allow(self, Py_ssize_t size) noexcept nogil
    cdef void close(self, int j) noexcept nogil
    cdef void reopen(self, int j) noexcept nogil
    cdef bint is_open(self, int j) noexcept nogil
    cdef int search_known(self, Query query, const double* products) except -1 nogil
    cdef int search(self, Query query) except -1 nogil
    cdef double lookup_cost(self) noexcept nogil
    cdef bint prefers_lookups(self, double cost, double already) noexcept nogil
    cdef int sharpen(self, Query query) except -1 nogil
    cdef bint settle_for_estimates(self, Query query) noexcept nogil
    cdef int make_pass(self, const double* v) except -1 nogil
    cdef int take_as_reference(self, Query query, const double* products) except -1 nogil
    cdef void align(self, Query query) noexcept nogil
    cdef void project(self) noexcept nogil
    cdef void list_above(self, double level, Query query) noexcept nogil


cdef inline double penalty_weight(Screen screen, int j) noexcept nogil:
    return screen.weights[j] if screen.weights else 1


cdef inline double value_error(Screen screen, int j) noexcept nogil:
    """A bound on the error of a found column's `value`."""
    if screen.estimated_length == 0:
        return 0
    return screen.estimated_length * screen.design.norm[j] * (
        screen.estimate.radius + screen.estimate.step_error * screen.estimate.step[j])


cdef inline double dual_size(double gradient, bint positive) noexcept nogil:
    """What a dual constraint bounds, and what a coefficient at zero sets against its penalty."""
    return gradient if positive else abs(gradient)
