"""The pages that sign people in, built on django-allauth."""
