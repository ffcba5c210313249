"""The programs in tests/programs."""

import tomllib

from tests.kit import ROOT, program

LABELLED = {
    name: {**label, "text": program(label["code"], label.get("replaces", [])), "file": path.stem}
    for path in sorted((ROOT / "tests" / "programs").glob("*.toml"))
    for name, label in tomllib.loads(path.read_text("utf-8")).items()
}
