"""What the hidden checks and the public tests have in common. **All of it goes to students.**

So nothing here may work out an answer. What it imports from the files above stays behind: a call
goes with a digest of its answer, and at home a function raises `Hidden`, except for the calls
that `public.RECORDED` lists.
"""
