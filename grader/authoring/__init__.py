"""What the author of an exercise runs: start one, translate it, and try its checks on mutants."""
