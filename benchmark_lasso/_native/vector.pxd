cdef extern from "vector.h" nogil:
    const bint HAS_WIDE_VECTORS

    ctypedef struct quad:
        const void* x[4]
        double shift[4]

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

    double entry(const void*, Py_ssize_t, bint)
    Py_ssize_t index_at(const void*, Py_ssize_t, bint)
    double dot(const double*, const double*, Py_ssize_t)
    double sum_of(const double*, double, const double*, Py_ssize_t)
    void axpy(double, const double*, double*, Py_ssize_t)

    void column_copy(const void*, bint, double, const double*, Py_ssize_t, double*)
    void centre(const double*, double, double, const double*, Py_ssize_t, double*)

    void quad_moments(const quad*, bint, Py_ssize_t, const double*, const double*, double*)
    void quad_dots(const quad*, bint, Py_ssize_t, const double*, double*)
    void column_dots(const char*, Py_ssize_t, bint, Py_ssize_t, Py_ssize_t, const double*,
                     const double*, double*)
    void quad_cross(const quad*, int, bint, Py_ssize_t, const double**, int, double*, Py_ssize_t)
    void quad_gram(const quad*, bint, Py_ssize_t, double*, Py_ssize_t)
    void quad_axpy(const quad*, bint, Py_ssize_t, const double*, double*)

    bint sparse_moments(const csc*, Py_ssize_t, double, Py_ssize_t, const double*,
                        const double*, double*)
    double sparse_dot(const csc*, Py_ssize_t, double, const double*)
    void sparse_prefetch(const csc*, Py_ssize_t)
    void sparse_axpy(const csc*, Py_ssize_t, double, double, double*)
    void octet_put(octet*, int, const csc*, Py_ssize_t, double, const double*)
    void octet_forget(octet*, const csc*, Py_ssize_t)
    void octet_dots(const octet*, const csc*, Py_ssize_t, double, double*)

    void rotate(const double*, double*, double, double, Py_ssize_t, double*)
    void narrow_ratios(const double*, const double*, double, Py_ssize_t, float*)
    void flag_reachable(const float**, const float*, int, float, float, const float*,
                        Py_ssize_t, Py_ssize_t, char*)


cdef extern from "narrow.h" nogil:
    ctypedef struct narrow_column:
        float* values
        int* rows
        Py_ssize_t count
        double offset
        bint halved

    ctypedef struct narrow_vector:
        float* values
        Py_ssize_t length
        double offset

    double narrow_step(const narrow_column*, double, const narrow_column*, narrow_vector*)
    double narrow_inner(const narrow_vector*, narrow_vector*)
    void narrow_clear(narrow_vector*)
    void narrow_mix(double, narrow_vector*, double, const narrow_vector*)
    void narrow_copy(const void*, bint, double, const double*, double, Py_ssize_t, Py_ssize_t,
                     narrow_column*)
