"""What a check has set up around the program, beyond the arguments that it passes."""

from typing import Any

Files = dict[str, bytes | None]  # By path. None is a folder.
Patch = tuple[str, str, Any]  # A module's name, a name in it, and what the check put there.


class Surroundings:
    """These are empty. The grader's own, in `grading/surroundings.py`, follow a running check."""

    @property
    def has_paths(self) -> bool:
        """Whether the check has any files for the program."""
        return False

    def patches(self) -> list[Patch]:
        """The parts of Python that the check has replaced, such as `input`."""
        return []

    def seed(self) -> object:
        """The state of `random`, if the check has seeded it. Each seeding gives a new object."""
        return None

    def files(self, arguments: tuple[Any, ...]) -> tuple[str | None, Files]:
        """The working folder if the check chose one, and the files that the program may see."""
        return None, {}

    def store(self, written: Files, removed: list[str]) -> Files:
        """Let the check see what the program did to files. It gives those that it has stored."""
        return {}

    def hear(self, output: str, errors: str) -> bool:
        """Pass on what the program printed, and say whether the check is listening."""
        return False

    def anonymous(self, text: str) -> str:
        """The text without the paths of this machine, which differ from run to run."""
        return text
