"""Matching by meaning outside the pure engine: models, stored vectors and fits."""
