"""The public checks for `METHODS` in public.py. This package goes to students.

`queens upgrade` adds it to an exercise that has `METHODS`.
"""

from typing import Literal, NamedTuple

from grader.checking import Cases


class Method(NamedTuple):
    """How a task must go about these calls.

    recursive: in one of them, a recursion holds much of the work. loop: in none of them.
    stops early: the second, a larger problem with a nearer answer, takes little more work.
    order: each asks its spied helper what the reference asks.
    """

    kind: Literal["recursive", "loop", "stops early", "order"]
    calls: Cases
