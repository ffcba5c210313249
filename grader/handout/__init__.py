"""Build all that a student receives, from the reference solution and the exercise's templates."""
