cdef extern from "kernels/vector.h" nogil:
    enum:
        FLOAT64
        FLOAT32
        INT8
        UINT8

    ctypedef struct cosine_estimate:
        const float* term[5]
        const float* step
        float factor[5]
        float radius
        float step_error
        int count

    double entry(const void*, Py_ssize_t, int)
    double dot "FASTEST(dot)"(const double*, const double*, Py_ssize_t)
    double sum_of "FASTEST(sum_of)"(const double*, double, const double*, Py_ssize_t)
    void axpy "FASTEST(axpy)"(double, const double*, double*, Py_ssize_t)
    void centre "FASTEST(centre)"(const double*, double, double, const double*, Py_ssize_t, double*)
    void four_dots "FASTEST(four_dots)"(const double**, Py_ssize_t, const double*, double*)
    void subtract_four "FASTEST(subtract_four)"(const double**, const double*, Py_ssize_t, double*)
    void subtract_rows "FASTEST(subtract_rows)"(
        const double*, Py_ssize_t, const int*, const double*, int, Py_ssize_t, double*)
    void rotate "FASTEST(rotate)"(const double*, double*, double, double, Py_ssize_t, double*)
    void narrow_ratios "FASTEST(narrow_ratios)"(
        const double*, const double*, double, Py_ssize_t, float*)
    int list_reachable "FASTEST(list_reachable)"(
        const cosine_estimate*, float, const float*, int, int*, float*)
