"""What is counted once for a corpus, whatever the seed, and kept on disk.

A `segment` holds some posts and their `tokens`, and depends on no other. `build` streams over the segments: for the
`vocabulary`, for the copied sentences (`runs`), for the `terms`, and to `tally` where each term is used (`uses`).
Each term's `company` gives its `vectors`, and with them its `facts`. `index` reads it all back.
"""
