"""Folders, archives, notebooks and each platform's naming, turned into submissions.

Nothing is ever unpacked to a path that an archive names, and no link is followed.
"""
