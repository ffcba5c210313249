"""Run an exercise's checks on submissions. Nothing here knows which exercise it is."""
