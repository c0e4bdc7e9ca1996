"""Encoders turn a use of a word into a vector."""
