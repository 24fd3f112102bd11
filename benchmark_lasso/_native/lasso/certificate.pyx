"""The duality gap of the lasso, with room for the rounding in its own terms.

For any theta with |x_j'theta| <= penalty_j for all j, the suboptimality of w is at most

    ||r - theta||^2 / 2 + sum_j (penalty_j |w_j| - w_j x_j'theta).

The usual theta is r, scaled to be feasible. When penalties are near the rounding in X'r, that
certifies little; but after an exact solve, r is known to be within a small distance of a residual
that meets the support's conditions exactly, and that one serves instead.

A ridge makes the objective strongly convex, which gives a second bound: the sum over the
coefficients of violation^2 / (2 ridge).
"""

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, sqrt

from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.working.screen cimport dual_size, penalty_weight, value_error
from benchmark_lasso._native.working.working_set cimport WorkingSet, violation_at


cdef inline bint require(Certificate* c, double size, double weight, double norm) noexcept nogil:
    """Scale the dual point to meet one column's constraint. Returns whether r violates it."""
    cdef double level = c.penalty * weight, reach = size + c.margin * norm
    if level == 0:  # no scale but zero would do, so here rounding is forgiven
        reach = size - 16 * c.noise * norm
    if reach * c.scale > level:
        c.scale = level / reach
    return reach > level


cdef inline void add_violation(Certificate* c, double violation, double ridge,
                               double norm) noexcept nogil:
    if ridge:
        c.curvature_gap += max(violation + c.noise * norm, 0) ** 2 / (2 * ridge)
    elif violation > 16 * c.noise * norm:
        c.curvature_gap = INFINITY


cdef Certificate certify_members(ActiveSet exact, bint used_exact, double penalty,
                                 double residual_norm, double tol) noexcept nogil:
    """`used_exact` says that the coefficients are those of the latest exact solve."""
    cdef double noise = exact.members.noise(), ridge = exact.members.ridge, size
    cdef double floor = 0.5 * DBL_EPSILON * exact.members.target_norm ** 2
    cdef const double* coef = exact.members.coef
    cdef const double* gradient = exact.members.gradient
    cdef const double* weight = exact.members.weight
    cdef const double* norm = exact.members.norm
    cdef bint positive = exact.members.positive
    cdef Certificate plain, polished
    cdef int slot
    if ridge:
        residual_norm = sqrt(residual_norm ** 2 + exact.members.ridge_term())
    plain = Certificate(penalty, noise, residual_norm, 0, floor, noise, 0, 1,
                        0 if ridge else INFINITY)
    for slot in range(exact.members.size):
        size = abs(coef[slot])
        if size:  # a huge penalty may have overflowed
            plain.l1 += penalty * weight[slot] * size
        plain.aligned += coef[slot] * gradient[slot] - noise * norm[slot] * size
        require(&plain, dual_size(gradient[slot], positive), weight[slot], norm[slot])
        if ridge:
            add_violation(&plain, violation_at(coef[slot], gradient[slot], penalty * weight[slot],
                                               positive), ridge * weight[slot], norm[slot])
    if not used_exact or exact.ridge != ridge or relative_gap(&plain) <= 0.5 * tol:
        return plain
    polished = plain
    polished.margin = exact.distance_to_face_optimum(penalty)
    polished.aligned, polished.scale = plain.l1, 1
    for slot in range(exact.members.size):
        if not exact.inside[slot]:
            require(&polished, dual_size(gradient[slot], positive), weight[slot], norm[slot])
    return polished if relative_gap(&polished) < relative_gap(&plain) else plain


cdef int certify_outsiders(Certificate* certificate, WorkingSet members) noexcept nogil:
    """Extend to the columns that the screen has just found. Returns how many seem violated."""
    cdef Certificate c = certificate[0]
    cdef double size, error, weight
    cdef int i, j, violated = 0
    for i in range(members.screen.n_found):
        j = members.screen.found[i]
        size = dual_size(members.screen.value[i], members.positive)
        error, weight = value_error(members.screen, j), penalty_weight(members.screen, j)
        violated += (require(&c, size + error, weight, members.design.norm[j])
                     & ((error == 0) | (size > c.penalty * weight)))
        if members.ridge:
            add_violation(&c, size + error - c.penalty * weight, members.ridge * weight,
                          members.design.norm[j])
    certificate[0] = c
    return violated


cdef double objective_of(const Certificate* c) noexcept nogil:
    return 0.5 * c.residual_norm ** 2 + c.l1


cdef double relative_gap(const Certificate* c) noexcept nogil:
    cdef double objective = objective_of(c)
    cdef double gap = (0.5 * ((1 - c.scale) * c.residual_norm + c.margin) ** 2
                       + max(c.l1 - c.scale * c.aligned, 0))
    if c.floor == 0:
        return 0 if objective == 0 else 1
    # Zero is a lower bound too, so the gap never exceeds the objective.
    gap = min(gap, c.curvature_gap, objective + c.margin ** 2)
    return gap / max(objective, c.floor) + DBL_EPSILON
