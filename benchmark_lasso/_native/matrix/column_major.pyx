"""Dense designs stored by columns, in float64, float32, int8 or uint8."""

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint32_t
from libc.string cimport memset, strlen

from benchmark_lasso._native.costs cimport costs
from benchmark_lasso._native.kernels.columns cimport (
    PANEL_COLUMNS, PANEL_ROWS, column_cross, column_dots, column_list, column_moments, start_of,
    subtract_columns,
)
from benchmark_lasso._native.kernels.narrow cimport narrow_column, narrow_dense
from benchmark_lasso._native.kernels.shadow cimport shadow_columns
from benchmark_lasso._native.kernels.vector cimport FLOAT32, FLOAT64, INT8, UINT8
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.matrix.matrix cimport Matrix

cdef double SMALL_MEAN = 0.1  # of a column's spread: it adds nothing to the rounding of a product
cdef enum:
    FEW_COLUMNS = 48          # each is read too seldom to repay a copy


# The arguments of a loop that threads share. Each loop uses those that it needs.
ctypedef struct Task:
    column_list block
    void* matrix
    Py_ssize_t row      # where the block starts
    Py_ssize_t count    # of its columns
    const double* given
    void* out
    Py_ssize_t ld
    void* work          # `work_size` entries for each thread
    Py_ssize_t work_size
    float* steps
    int in_place


cdef inline const double* from_row(const double* vector, Py_ssize_t row) noexcept nogil:
    return vector + row if vector else NULL


cdef void moments_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    column_moments(&t.block, start, stop, (<Matrix> t.matrix).anchor,
                   (<Matrix> t.matrix).centred / (<Matrix> t.matrix).total_weight,
                   (<Matrix> t.matrix).weight, t.given, (<Matrix> t.matrix).mean,
                   (<Matrix> t.matrix).stored_norm, <double*> t.out)


cdef void products_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    column_dots(&t.block, start, stop, t.given + t.row, t.row > 0, <double*> t.out)


cdef void subtract_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    subtract_columns(&t.block, t.count, t.given, start, stop, <double*> t.out + t.row)


cdef void gram_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    """Items count back from the last column, so that the longest rows are taken first."""
    cdef Task* t = <Task*> task
    cdef Py_ssize_t done, width = t.work_size // PANEL_ROWS - 8
    for done from start <= done < stop by width:
        column_cross(&t.block, t.count - min(done + width, stop), t.count - done,
                     from_row((<Matrix> t.matrix).weight, t.row), t.in_place,
                     <double*> t.work + thread * t.work_size, <double*> t.out, t.ld)


cdef void narrow_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    cdef Py_ssize_t c, j
    for c in range(start, stop):
        j = t.block.columns[c]
        narrow_dense(start_of(&t.block, c), t.block.kind, t.block.mean[j],
                     from_row((<Matrix> t.matrix).root_weight, t.row),
                     (<Matrix> t.matrix).stored_norm[j], t.row, t.block.rows,
                     (<narrow_column**> t.out)[c])


cdef void shadow_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    shadow_columns(&t.block, start, stop, (<Matrix> t.matrix).root_weight,
                   (<Matrix> t.matrix).stored_norm, t.ld, <float*> t.work + thread * t.work_size,
                   <uint32_t*> t.out, t.steps)


cdef int kind_of(const char* format) except -1:
    cdef char letter = format[strlen(format) - 1]
    if letter not in b"dfbB":
        raise TypeError("X must be float64, float32, int8 or uint8")
    return (FLOAT64 if letter == b"d" else FLOAT32 if letter == b"f" else
            INT8 if letter == b"b" else UINT8)


cdef class ColumnMajor(Design):
    """X has contiguous, aligned columns. A subclass may `expose` them a block of rows at a time."""

    cdef int open(self) except -1:
        PyObject_GetBuffer(self.matrix.X, &self.view, PyBUF_STRIDES | PyBUF_FORMAT)
        self.whole = column_list(<const char*> self.view.buf, self.view.strides[1], NULL, NULL,
                                 self.matrix.mean, self.n, kind_of(self.view.format))
        self.spare_bytes = self.n * self.p * self.view.itemsize // 6
        self.entry_cost = max(costs.dense_byte * self.view.itemsize, costs.dense_entry)
        self.pass_cost = self.p * (costs.dense_column + self.n * self.entry_cost)
        self.round_cost = self.pass_cost + self.n  # the residual is written and read too
        if self.view.itemsize > 1:
            self.shadow_cost = costs.shadow_build * self.pass_cost
        return 0

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef Py_ssize_t select(self, const int* columns, int count, Py_ssize_t rows) except -1 nogil:
        """Prepare to `expose` these columns. Returns the rows at a time: `rows` at least."""
        return self.n

    cdef int expose(self, const int* columns, int count, Py_ssize_t row, Py_ssize_t rows,
                    column_list* out) except -1 nogil:
        """List the selected columns, on up to `rows` rows from `row` on."""
        out[0] = self.whole
        out.columns = columns
        return 0

    cdef int read_moments(self, const double* v, double* products) except -1 nogil:
        cdef Task task
        task.block, task.matrix, task.given, task.out = self.whole, <void*> self.matrix, v, products
        return self.threads.share(moments_piece, &task, self.p, 16, self.pass_cost)

    cdef int read_products(self, const int* columns, int count, const double* v,
                           double* out) except -1 nogil:
        cdef Task task
        cdef Py_ssize_t row, step = self.select(columns, count, 0)
        task.given, task.out = v, out
        for row from 0 <= row < self.n by step:
            task.row = row
            self.expose(columns, count, row, step, &task.block)
            self.threads.share(products_piece, &task, count, 16,
                               count * task.block.rows * self.entry_cost)
        return 0

    cdef int read_combination(self, const int* columns, const double* coefs, int count,
                              double* v) except -1 nogil:
        cdef Task task
        cdef Py_ssize_t row, step = self.select(columns, count, 0)
        task.count, task.given, task.out = count, coefs, v
        for row from 0 <= row < self.n by step:
            task.row = row
            self.expose(columns, count, row, step, &task.block)
            # Pieces of fewer rows would read the columns in scraps.
            self.threads.share(subtract_piece, &task, task.block.rows,
                               min(8 * (task.block.rows // 8 // self.threads.allowed + 1), 4096),
                               count * task.block.rows * self.entry_cost)
        return 0

    cdef int read_gram(self, const int* columns, int start, int stop, double* out,
                       Py_ssize_t ld) except -1 nogil:
        cdef Task task
        cdef Py_ssize_t row, i, j, step = self.select(columns, stop, PANEL_ROWS)
        cdef const double* mean = self.matrix.mean
        cdef double cost = (stop - start) * 0.5 * (start + stop) * step * costs.gram_product
        cdef int threads = self.threads.worth(cost), new = stop - start
        cdef int panels = max((new - 1) // PANEL_COLUMNS + 1, 3 * (threads - 1))
        cdef int width = min(((new - 1) // panels // 12 + 1) * 12, <int> PANEL_COLUMNS)
        task.work_size = (width + 8) * PANEL_ROWS
        task.in_place = self.factors_in_place(columns, stop)
        if threads * task.work_size > self.panels_size:
            self.space.release(self.panels)
            self.panels_size = threads * task.work_size
            self.panels = self.space.doubles_to_fill(self.panels_size)
        task.matrix, task.count, task.work = <void*> self.matrix, stop, self.panels
        task.out, task.ld = out, ld
        for j in range(start, stop):
            memset(out + j * ld, 0, stop * sizeof(double))
        for row from 0 <= row < self.n by step:
            task.row = row
            self.expose(columns, stop, row, step, &task.block)
            self.threads.share(gram_piece, &task, new, width, cost)
        for j in range(start, stop if task.in_place == 2 else 0):
            for i in range(j + 1):
                out[j * ld + i] -= self.n * mean[columns[i]] * mean[columns[j]]
        return 0

    cdef int factors_in_place(self, const int* columns, int count) noexcept nogil:
        """How many of the two factors of a Gram entry need no centred, aligned copy."""
        cdef int c
        for c in range(count):
            if self.whole.kind != FLOAT64 or (
                self.matrix.total_weight * self.matrix.mean[columns[c]] ** 2
                > (SMALL_MEAN * self.matrix.stored_norm[columns[c]]) ** 2
            ):
                return 0
        return 1 + (count <= FEW_COLUMNS and self.matrix.weight == NULL)

    cdef int read_narrow(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        cdef Task task
        cdef Py_ssize_t row, step = self.select(columns, count, 0)
        task.matrix, task.out = <void*> self.matrix, out
        for row from 0 <= row < self.n by step:
            task.row = row
            self.expose(columns, count, row, step, &task.block)
            self.threads.share(narrow_piece, &task, count, 1,
                               count * task.block.rows * self.entry_cost)
        return 0

    cdef int read_shadow(self, Py_ssize_t length, uint32_t* words, float* steps) except -1 nogil:
        cdef Task task
        task.block, task.matrix, task.ld = self.whole, <void*> self.matrix, length
        task.out, task.steps, task.work_size = words, steps, 4 * length
        task.work = self.space.floats(self.threads.allowed * task.work_size)
        self.threads.share(shadow_piece, &task, self.p, 16, self.shadow_cost)
        self.space.release(task.work)
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        return count * (costs.dense_lookup + self.n * self.entry_cost)

    cdef double read_gram_cost(self, const int* columns, int count) noexcept nogil:
        return count * (costs.gram_entry + costs.gram_product * self.n)
