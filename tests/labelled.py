"""The programs in tests/programs."""

import tomllib

from tests.kit import EXERCISE, ROOT, program

LABELLED = {
    name: {**label, "text": program(label["code"], label.get("replaces", [])), "file": path.stem}
    for path in sorted((ROOT / "tests" / "programs").glob("*.toml"))
    for name, label in tomllib.loads(path.read_text("utf-8")).items()
}


def touched(label):
    """The tasks that the program replaces, and their callers. The rest is the reference's."""
    own = {*label.get("replaces", []), *label.get("loses", {})}
    if label["file"] == "files":
        return list(EXERCISE.tasks)
    return [name for name, task in EXERCISE.tasks.items() if own & {name, *task.helpers}]
