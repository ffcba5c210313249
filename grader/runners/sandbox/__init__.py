"""Run a student's function in WebAssembly and bring back plain data.

Work is counted in instructions, not seconds, so a busy machine gives the same grade.
"""
