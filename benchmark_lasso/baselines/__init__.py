"""Methods that race against the native solver, and share no code with it."""
