"""The two places where a student's code can run: the sandbox, and their own machine."""
