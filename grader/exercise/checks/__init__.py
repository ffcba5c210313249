"""The hidden checks: one file of ordinary pytest functions per task."""
