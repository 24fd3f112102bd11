"""Users' files, read into a design and a response.

`files` picks a reader (`delimited`, `typed_tables` or `arrays`). That gives X and y, which
`matrices` checks, or a `Table`, which `encoding` takes through `rows`, `numerals`, `summaries`,
`columns` and `gaps`. A step that is unsure raises a `Doubt`, and `refusal` gathers them.
"""
