"""Background jobs: one leased table, which every worker of `serve` works in its `pool`.

A feature registers a function with `kinds.job`, and asks for it with `queue.enqueue` or gives it
a period. A job may run twice, so its function must be safe to repeat.
"""
