"""A class's run, and what a course decides for itself: scale, lateness, changes by hand."""
