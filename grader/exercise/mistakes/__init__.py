"""Name a mistake from behaviour, and only when it explains all that was seen."""

from grader.checking import Mistake

from . import attacks, drawing, general, search, stack
from .evidence import Evidence as Evidence

# The first that fits is named. The general ones fit more loosely, so they come last.
MISTAKES = [
    found
    for module in (attacks, search, drawing, stack, general)
    for found in vars(module).values()
    if isinstance(found, Mistake)
]
