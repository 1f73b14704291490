"""Customers who reach a specialist with no host in between."""
