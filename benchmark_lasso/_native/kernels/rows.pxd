cdef extern from "kernels/rows.h" nogil:
    ctypedef struct row_matrix:
        const char* data
        Py_ssize_t stride
        Py_ssize_t n
        Py_ssize_t p
        int kind

    void row_moments "FASTEST(row_moments)"(
        const row_matrix*, Py_ssize_t, Py_ssize_t, const double*, const double*, const double*,
        double*, double*, double*)
    void row_products "FASTEST(row_products)"(
        const row_matrix*, Py_ssize_t, Py_ssize_t, const double*, const double*, const double*,
        double*, double*)
    void gather_columns "FASTEST(gather_columns)"(
        const row_matrix*, Py_ssize_t, Py_ssize_t, const int*, int, char*, Py_ssize_t)
