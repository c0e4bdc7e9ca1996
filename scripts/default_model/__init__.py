"""Rebuilding the shipped detection model."""
