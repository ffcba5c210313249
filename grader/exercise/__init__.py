"""All that knows about queens: the reference's answers, the checks, the mistakes and the board."""
