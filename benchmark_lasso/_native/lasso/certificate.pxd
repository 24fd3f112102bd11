from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.working.working_set cimport WorkingSet

ctypedef struct Certificate:
    double penalty
    double noise
    double residual_norm  # with the ridge term, as if it came from further rows
    double l1       # the penalty's value
    double floor    # objectives below this are rounding
    double margin   # the dual point is scale * (r + e), with ||e|| <= margin
    double aligned  # a lower bound on w'X'(r + e)
    double scale
    double curvature_gap  # the bound that the ridge gives


cdef Certificate certify_members(ActiveSet exact, bint used_exact, double penalty,
                                 double residual_norm, double tol) noexcept nogil
cdef int certify_outsiders(Certificate* certificate, WorkingSet members) noexcept nogil
cdef double objective_of(const Certificate* certificate) noexcept nogil
cdef double relative_gap(const Certificate* certificate) noexcept nogil
