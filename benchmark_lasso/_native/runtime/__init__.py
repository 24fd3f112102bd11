"""What a solve borrows from the process: memory, threads and signals."""
