"""Validate once, call the native core, return frozen results."""
