"""NumPy arrays as pointers. The caller keeps the array alive."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer


cdef inline double* doubles_of(array, Py_ssize_t count) except? NULL:
    """The entries of a contiguous float64 array of this size, or NULL for None."""
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef double* start = <double*> view.buf
    cdef bint fits = view.itemsize == sizeof(double) and view.len == count * view.itemsize
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError(f"expected {count} float64 values")
    return start
