from libc.stdint cimport int64_t

from benchmark_lasso._native.kernels.sparse cimport csc


cdef extern from "kernels/narrow.h" nogil:
    enum:
        NARROW_BLOCK

    ctypedef struct narrow_column:
        double offset
        double factor
        int64_t groups
        int64_t is_dense

    ctypedef struct narrow_vector:
        float* values
        Py_ssize_t length
        double offset

    double narrow_step(const narrow_column*, double, const narrow_column*, narrow_vector*)
    double narrow_inner(const narrow_vector*, const narrow_vector*)
    void narrow_clear(narrow_vector*)
    void narrow_prefetch(const narrow_column*)
    void narrow_mix "FASTEST(narrow_mix)"(double, narrow_vector*, double, const narrow_vector*)
    void narrow_dense "FASTEST(narrow_dense)"(
        const void*, int, double, const double*, double, Py_ssize_t, Py_ssize_t, narrow_column*)
    void narrow_sparse(const csc*, Py_ssize_t, const double*, double, Py_ssize_t, narrow_column*)
