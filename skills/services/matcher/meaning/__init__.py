"""Matching by meaning: kernel ridge regression over skills' examples.

Only `rows` and `encoder` may be imported without loading numpy and scipy.
"""
