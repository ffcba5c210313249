"""The front end of the public tests. In the handout, this is the package `support`.

It may import only the standard library, its siblings, the judge and the local runner.
"""
