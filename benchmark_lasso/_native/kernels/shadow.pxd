from libc.stdint cimport uint32_t

from benchmark_lasso._native.kernels.columns cimport column_list


cdef extern from "kernels/shadow.h" nogil:
    enum:
        SHADOW_BLOCK

    void shadow_columns "FASTEST(shadow_columns)"(
        const column_list*, Py_ssize_t, Py_ssize_t, const double*, const double*, Py_ssize_t,
        float*, uint32_t*, float*)
    void shadow_dots "FASTEST(shadow_dots)"(
        const uint32_t*, const float*, Py_ssize_t, Py_ssize_t, Py_ssize_t, const float*, float*)
