"""One module for each job of the public API."""
