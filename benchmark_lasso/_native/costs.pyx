"""The cost model, by which the solvers choose between ways to the same answer.

Costs are nanoseconds on one core, unless said: round figures between Zen 3 and Zen 5. Only their
ratios matter, and only for speed: the tests solve with all of them scrambled. To measure one again,
run a solve under `perf record`, and divide the time in the loop named above it by the counters.
"""

# Dense X: column_dots, by `passes` or `columns_read`.
costs.dense_byte = 0.02
costs.dense_entry = 0.04  # the least, for entries of one byte
costs.dense_column = 1    # in a pass
costs.dense_lookup = 12   # a column read out of order

# The Gram block of dense X: column_cross, by `gram_entries`.
costs.gram_entry = 2
costs.gram_product = 0.04  # a row of one entry

# Row-major X: gather_columns and row_products.
costs.gathered_entry = 1.5  # it brings a whole cache line
costs.gathering_pass = 1.3  # passes: the most that gathering any columns costs
costs.fused_pass = 0.6      # passes: what X'r adds to forming r from whole rows

# Sparse X: `correlate_piece` by `passes` or `columns_read`, and octet_dots by `gram_entries`.
costs.sparse_column = 6
costs.sparse_lookup = 15
costs.sparse_entry = 0.8
costs.sparse_gram_entry = 0.25      # readings of an old column, for each new one
costs.sparse_gram_far_entry = 0.15  # added to that out of the cache
costs.cached_rows = 1e5             # rows, of a vector that no longer fits in the cache

# The 8-bit shadow: shadow_dots by `shadow_passes`, and shadow_columns.
costs.shadow_column = 2
costs.shadow_entry = 0.02
costs.shadow_build = 3  # passes, with its fresh pages and the looser lists that it gives

# Coordinate descent: `sweep`, dense_step, sparse_step and narrow_mix, by `sweeps`.
costs.sweep_column = 35
costs.sweep_dense_entry = 0.05
costs.sweep_sparse_entry = 1
costs.sweep_row = 0.5
costs.sweep_far_row = 0.5  # added to that out of the cache
costs.conversion = 3       # readings of a column that has no narrow copy

# The active-set method: LAPACK's factorisation, then the rest of `Cholesky` by `pivots`.
costs.factor_product = 0.02   # times the cube of the support
costs.pivot = 150
costs.pivot_row = 20          # times the support
costs.pivot_entry = 0.15      # times its square
costs.pivot_far_entry = 5e-5  # times its cube, as the factor outgrows the cache
costs.pivot_member = 0.02     # times the support and the working set

# The least work that repays a thread: about five times `pthread_create` and `pthread_join`.
costs.thread_share = 2e5


def replace(dict changes):
    """Change costs for the whole process, to test or tune. Returns all of the old ones."""
    global costs
    cdef dict old = costs
    costs = old | changes
    return old
