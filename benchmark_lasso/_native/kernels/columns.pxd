cdef extern from "kernels/columns.h" nogil:
    enum:
        PANEL_ROWS
        PANEL_COLUMNS

    ctypedef struct column_list:
        const char* data
        Py_ssize_t stride
        const char** starts
        const int* columns
        const double* mean
        Py_ssize_t rows
        int kind

    const char* start_of(const column_list*, Py_ssize_t)
    void column_moments "FASTEST(column_moments)"(
        const column_list*, Py_ssize_t, Py_ssize_t, Py_ssize_t, double, const double*,
        const double*, double*, double*, double*)
    void column_dots "FASTEST(column_dots)"(
        const column_list*, Py_ssize_t, Py_ssize_t, const double*, bint, double*)
    void subtract_columns "FASTEST(subtract_columns)"(
        const column_list*, Py_ssize_t, const double*, Py_ssize_t, Py_ssize_t, double*)
    void column_cross "FASTEST(column_cross)"(
        const column_list*, Py_ssize_t, Py_ssize_t, const double*, int, double*, double*,
        Py_ssize_t)
