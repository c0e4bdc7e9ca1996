"""Words and their uses: terms, matching, shipped lists and the watchlist."""
