"""Open an exercise, run its checks through pytest, and turn what the judge finds into a grade."""
