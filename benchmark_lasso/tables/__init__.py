"""Users' files, read into a design and a response."""
