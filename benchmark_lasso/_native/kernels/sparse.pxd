cdef extern from "kernels/sparse.h" nogil:
    ctypedef struct csc:
        const void* values
        const void* rows
        const void* starts
        bint single
        bint wide

    ctypedef struct octet:
        int* line
        double* values
        int n_lines

    Py_ssize_t index_at(const void*, Py_ssize_t, bint)
    double shift_of(const double*, const double*, Py_ssize_t)
    bint sparse_moments "FASTEST(sparse_moments)"(
        const csc*, Py_ssize_t, double, size_t, const double*, const double*, double*)
    void sparse_dots "FASTEST(sparse_dots)"(
        const csc*, const int*, Py_ssize_t, Py_ssize_t, const double*, const double*,
        const double*, double, double*)
    void sparse_prefetch(const csc*, Py_ssize_t)
    void sparse_axpy(const csc*, Py_ssize_t, double, double, double*)
    void octet_put(octet*, int, const csc*, Py_ssize_t, double, const double*)
    void octet_forget(octet*, const csc*, Py_ssize_t)
    void octet_dots "FASTEST(octet_dots)"(const octet*, const csc*, Py_ssize_t, double, double*)
