"""Platforms that run the grader themselves."""
