"""Deleting what customers did: on request, and when it is older than a specialist keeps."""
