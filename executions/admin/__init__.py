"""The admin's pages that need history."""
