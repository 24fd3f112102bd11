ctypedef struct Costs:
    double dense_byte, dense_entry, dense_column, dense_lookup
    double gram_entry, gram_product
    double gathered_entry, gathering_pass, fused_pass
    double sparse_column, sparse_lookup, sparse_entry, sparse_gram_entry, sparse_gram_far_entry
    double cached_rows
    double shadow_column, shadow_entry, shadow_build
    double sweep_column, sweep_dense_entry, sweep_sparse_entry, sweep_row, sweep_far_row
    double conversion
    double factor_product, pivot, pivot_row, pivot_entry, pivot_far_entry, pivot_member
    double thread_share


cdef Costs costs


cdef inline double out_of_cache(double rows) noexcept nogil:
    """From 0 to 1, as vectors of this length outgrow the cache."""
    return min(rows / costs.cached_rows, 1)
