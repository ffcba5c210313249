"""The half of the judge that runs beside the student's code, inside a runner's instance.

It imports nothing from outside this package. The other half trusts nothing that it sends.
"""
