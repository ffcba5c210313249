"""The code that runs beside the student's, on the standard library alone.

All but app.py and snapshot.py also goes into the handout, so the public tests load a file as the
grader does. It must therefore run on Python 3.10, and hold nothing secret.
"""
