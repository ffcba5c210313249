"""The block in a course's nbgrader_config.py that hands one assignment over to the kit.

Any setting can be overridden by a file that nbgrader loads later, so the block sets no list of
steps. It wraps the method that runs the steps, which sees them after all files have been merged.

Courses keep the block that they were given, and the first one that a process loads does the
wrapping for all. So what blocks share, and their call of `convert`, must stay as they are.
"""

import re

FIRST_ASSIGNMENT = "reinas"  # The first release's block served it, and does not name it.

# It imports nothing of the kit while it loads: nbgrader would drop the file and carry on.
_CODE = """\
def _grade_in_the_sandbox(assignment, **settings):
    from pathlib import Path

    from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment

    stock = BaseConverter.convert_single_notebook

    def convert_single_notebook(self, path):
        if not isinstance(self, (Autograde, GenerateAssignment)):
            return stock(self, path)
        name = self.init_single_notebook_resources(path)["nbgrader"]["assignment"]
        ours = self.queens_assignments.get((Path(self.coursedir.root).resolve(), name))
        ours = ours or self.config.get("QueensAssignments", {}).get("for " + name)
        if not ours:
            return stock(self, path)
        try:
            from grader.platforms.nbgrader_guard import convert
        except ImportError as error:
            raise RuntimeError(name + " needs queens-kit, which cannot be imported.") from error
        return convert(self, path, stock, **ours)

    if not hasattr(BaseConverter, "queens_assignments"):
        BaseConverter.queens_assignments = {}
        BaseConverter.convert_single_notebook = convert_single_notebook
    # For the course in this folder, and for any other that this file is loaded for.
    BaseConverter.queens_assignments[Path(__file__).parent.resolve(), assignment] = settings
    get_config().QueensAssignments["for " + assignment] = settings
"""
_BEGIN, _END = "# Begin: written by `queens nbgrader`", "# End: written by `queens nbgrader`"


def with_block(config: bytes, assignment: str, course: str, exercise: str | None = None) -> bytes:
    """The assignment's block takes the place of its earlier one, or else goes at the end."""
    label = f" for `{assignment}`."
    folder = f", exercise=(__file__, {exercise!r})" * bool(exercise)
    call = f"_grade_in_the_sandbox({assignment!r}, course={course!r}{folder})"
    block = f"{_BEGIN}{label}\n{_CODE}\n\n{call}\n{_END}{label}".encode()

    labels = [label, "."] if assignment == FIRST_ASSIGNMENT else [label]
    before, *after = re.split("|".join(map(_block_pattern, labels)).encode(), config)
    if not after:
        return config.rstrip() + b"\n\n\n" + block + b"\n"
    return before + block + b"".join(after)


def _block_pattern(label: str) -> str:
    """It never spans another beginning: if an end was deleted, the teacher's lines follow."""
    begin, end = re.escape(_BEGIN), re.escape(_END)
    return f"{begin}{re.escape(label)}(?s:(?!{begin}).)*?{end}{re.escape(label)}"
