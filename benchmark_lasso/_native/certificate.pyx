"""The duality gap of the lasso, with room for the rounding in its own terms.

For any theta with |x_j'theta| <= penalty_j for all j, the suboptimality of w is at most

    ||r - theta||^2 / 2 + sum_j (penalty_j |w_j| - w_j x_j'theta).

The usual theta is r, scaled to be feasible. When penalties are near the rounding in X'r, that
certifies little; but after an exact solve, r is known to be within a small distance of a residual
that meets the support's conditions exactly, and that one serves instead.
"""

from libc.float cimport DBL_EPSILON

from benchmark_lasso._native.active_set cimport ActiveSet
from benchmark_lasso._native.working_set cimport WorkingSet, pull


cdef inline bint require(Certificate* c, double pulled, double weight, double norm) noexcept nogil:
    """Scale the dual point to meet one column's constraint. Returns whether r violates it."""
    cdef double level = c.penalty * weight, reach = pulled + c.margin * norm
    if level == 0:  # no scale but zero would do, so here rounding is forgiven
        reach = pulled - 16 * c.noise * norm
    if reach * c.scale > level:
        c.scale = level / reach
    return reach > level


cdef Certificate certify_members(ActiveSet exact, bint used_exact, double penalty,
                                 double residual_norm, double tol) noexcept nogil:
    """`used_exact` says that the coefficients are those of the latest exact solve."""
    cdef double noise = exact.members.noise(), size
    cdef double floor = 0.5 * DBL_EPSILON * exact.members.design.target_norm ** 2
    cdef Certificate plain, polished
    cdef int slot
    plain = Certificate(penalty, noise, residual_norm, 0, floor, noise, 0, 1)
    for slot in range(exact.members.size):
        size = abs(exact.members.coef[slot])
        if size:  # a huge penalty may have overflowed
            plain.l1 += penalty * exact.members.weight[slot] * size
        plain.aligned += (exact.members.coef[slot] * exact.members.gradient[slot]
                          - noise * exact.members.norm[slot] * size)
        require(&plain, pull(exact.members.gradient[slot], exact.members.positive),
                exact.members.weight[slot], exact.members.norm[slot])
    if not used_exact or relative_gap(&plain) <= 0.5 * tol:
        return plain
    polished = plain
    polished.margin = exact.distance_to_face_optimum(penalty)
    polished.aligned, polished.scale = plain.l1, 1
    for slot in range(exact.members.size):
        if not exact.inside[slot]:
            require(&polished, pull(exact.members.gradient[slot], exact.members.positive),
                    exact.members.weight[slot], exact.members.norm[slot])
    return polished if relative_gap(&polished) < relative_gap(&plain) else plain


cdef int certify_outsiders(Certificate* certificate, WorkingSet members) noexcept nogil:
    """Extend to the columns that the screen has just found. Returns how many are violated."""
    cdef const double* weights = members.screen.weights
    cdef Certificate c = certificate[0]
    cdef int i, j, violated = 0
    for i in range(members.screen.n_found):
        j = members.screen.found[i]
        violated += require(&c, pull(members.screen.value[i], members.positive),
                            weights[j] if weights else 1, members.design.norm[j])
    certificate[0] = c
    return violated


cdef double relative_gap(const Certificate* c) noexcept nogil:
    cdef double objective = 0.5 * c.residual_norm ** 2 + c.l1
    cdef double gap = (0.5 * ((1 - c.scale) * c.residual_norm + c.margin) ** 2
                       + max(c.l1 - c.scale * c.aligned, 0))
    if c.floor == 0:
        return 0 if objective == 0 else 1
    # Zero is a lower bound too, so the gap never exceeds the objective.
    return min(gap, objective + c.margin ** 2) / max(objective, c.floor) + DBL_EPSILON
