"""Finding study binaries and running them as child processes."""
