"""Valid p-values after selection, and corrections for multiple testing."""
