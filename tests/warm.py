"""What `forked` imports once, so that no command has to."""

import nbgrader.apps  # noqa: F401

import grader.commands  # noqa: F401
from grader.handout import support
from grader.i18n import ENGLISH
from tests.kit import EXERCISE

support.package(
    EXERCISE, list(EXERCISE.tasks), ENGLISH
)  # It remembers the judge, made ready to pack.
