"""The vector loops, in C."""
