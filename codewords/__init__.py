"""Discover code words in posts, and detect which uses are coded."""
