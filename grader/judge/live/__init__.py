"""A check's conversation with a program: calls, objects and callbacks, as they happen."""
