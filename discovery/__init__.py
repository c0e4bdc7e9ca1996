"""Posts and seeds in, ranked candidates out."""
