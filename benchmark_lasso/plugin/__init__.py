"""What the benchopt plugins share: base solver, stopping rule, reference bound, cache keys."""
