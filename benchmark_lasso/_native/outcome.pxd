"""What a solve reports. `solve/path.py` describes each item."""

cdef enum Status:
    CERTIFIED
    OUT_OF_ROUNDS
    OUT_OF_DIGITS


ctypedef struct Counters:
    long long passes
    long long shadow_passes
    long long columns_read
    long long gram_entries
    long long active_set_solves
    long long pivots
    long long descents
    long long sweeps
