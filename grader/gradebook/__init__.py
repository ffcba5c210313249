"""What is kept about a class between runs: rosters, uploads, their history, and migrations."""
