"""The context method: words that stand where the seeds stand, against their ordinary meaning."""
