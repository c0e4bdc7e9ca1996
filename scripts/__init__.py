"""Scripts that rebuild what ships in the package. Run one with `python -m scripts.NAME`."""
