"""Uses of a word in, coded or regular out."""
