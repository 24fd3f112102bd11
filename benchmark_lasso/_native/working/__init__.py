"""The working set that every solver keeps, and its linear algebra."""
