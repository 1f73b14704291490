"""Shares a worker among organizations, so that none can stall the others."""
