from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport quad

cdef enum:
    POLL_ENTRIES = 1 << 24


cdef class ColumnMajor(Design):
    cdef Py_buffer view
    cdef const char* data
    cdef Py_ssize_t stride, itemsize
    cdef bint single
    cdef bint by_blas        # see `share_passes`
    cdef const char** lines  # see `expose`
    cdef double* panel
    cdef Py_ssize_t panel_size

    cdef bint by_rows(self) noexcept nogil
    cdef int arrange(self) except -1 nogil
    cdef Py_ssize_t select(self, const int* columns, int count, Py_ssize_t rows) except -1 nogil
    cdef int expose(self, const int* columns, int count, Py_ssize_t row,
                    Py_ssize_t rows) except -1 nogil
    cdef void recentre(self, int j, double offset) noexcept nogil
    cdef int correlate_all(self, const double* v, double* out) except -1 nogil
    cdef int correlate_by_blas(self, const double* v, double* out) except -1 nogil
    cdef int pack(self, const int* columns, int start, int stop, int rows,
                  const double* factor) except -1 nogil
    cdef int add_packed_products(self, const int* columns, int start, int stop, Py_ssize_t row,
                                 int rows, double* out, int ld) except -1 nogil
    cdef int add_products(self, const int* columns, int start, int stop, Py_ssize_t row,
                          int rows, double* out, Py_ssize_t ld) except -1 nogil
