from benchmark_lasso._native.kernels.columns cimport column_list
from benchmark_lasso._native.matrix.design cimport Design


cdef class ColumnMajor(Design):
    cdef Py_buffer view
    cdef column_list whole  # every row of every column
    cdef double entry_cost
    cdef double* panels
    cdef Py_ssize_t panels_size

    cdef Py_ssize_t select(self, const int* columns, int count, Py_ssize_t rows) except -1 nogil
    cdef int factors_in_place(self, const int* columns, int count) noexcept nogil
    cdef int expose(self, const int* columns, int count, Py_ssize_t row, Py_ssize_t rows,
                    column_list* out) except -1 nogil
