"""The memory that the teacher is told to allow is enough, with a cache like a real jail's."""

import re
import sys

import pytest

from grader.platforms import vpl_files
from tests.kit import EXERCISE, ROOT, program
from tests.platforms.jail import MIB, Jail

TWO_EATERS_AND_A_WRONG_HELPER = """
def disponibles(ocupadas, n=8):
    return [c for c in range(n) if c not in ocupadas]

def resolver(reinas, n=8, pintar=False):
    eaten = [disponibles(reinas, n)]
    while True:
        eaten.append([0] * 10**6)

def primeraSolucion(reinas, n=8):
    eaten = [disponibles(reinas, n)]
    while True:
        eaten.append([0] * 10**6)
"""


def test_the_manual_advises_what_the_command_does():
    manual = (ROOT / "docs/vpl.md").read_text("utf-8")
    advised = re.findall(r"(?:; memory|Maximum memory used \||Allow) (\d+) MiB", manual)
    assert advised == [str(vpl_files.MEMORY_MIB)] * 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="a jail is a Linux machine")
def test_a_hungry_program_is_graded_with_room_to_spare(tmp_path):
    activity = tmp_path / "activity"
    vpl_files.write(EXERCISE, activity, None, None, force=False)
    jail = Jail.with_this_environment(tmp_path, activity)
    assert not list(jail.runtimes.glob("*/cache/*.answers"))

    result = jail.evaluate(activity, {"reinas.py": program(TWO_EATERS_AND_A_WRONG_HELPER)})
    assert result.grades and result.peak < 0.8 * vpl_files.MEMORY_MIB * MIB
