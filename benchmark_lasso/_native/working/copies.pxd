from benchmark_lasso._native.working.working_set cimport WorkingSet


cdef int merge_copies(WorkingSet members, int first) except -1 nogil
