"""What runs on the student's own machine. It is copied into the handout, so it holds no answer.

It may import only the standard library, its siblings and the sandbox's guest modules.
"""
