"""Load a program, run it, compare, explain and find the line. The grader and the handout share it.

It goes to students' machines, so it runs on Python 3.10 with the standard library alone, and it
holds no answers. docs/architecture.md has the glossary.
"""
