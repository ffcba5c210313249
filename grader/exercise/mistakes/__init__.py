"""Name a mistake from behaviour, and only when it explains all that was seen."""

from grader.checking import Mistake

from ..common.signs import attacks as attack_signs
from ..common.signs import drawing as drawing_signs
from ..common.signs import general as general_signs
from ..common.signs import search as search_signs
from ..common.signs import stack as stack_signs
from . import attacks, drawing, search, stack
from .evidence import ProbedEvidence

Evidence = ProbedEvidence

# The first that fits is named. The general ones fit more loosely, so they come last.
_FAMILIES = (
    *(attacks, attack_signs, search, search_signs),
    *(drawing, drawing_signs, stack, stack_signs, general_signs),
)
MISTAKES = [m for family in _FAMILIES for m in vars(family).values() if isinstance(m, Mistake)]
