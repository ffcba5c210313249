"""The notebook's first code cell, which carries the public tests so that it works alone."""

import base64
import io
import zipfile

from grader.i18n import Translator, _

# One statement that names `In`, so the grader passes over it. Intake leaves out PUBLIC_TESTS.
_CELL = """\
# @title {title}
if In:
    import atexit, base64, io, shutil, sys, tempfile, zipfile

    PUBLIC_TESTS = "{packed}"
    sys.path.insert(0, tempfile.mkdtemp())
    atexit.register(shutil.rmtree, sys.path[0], True)
    zipfile.ZipFile(io.BytesIO(base64.b64decode(PUBLIC_TESTS))).extractall(sys.path[0])
    import support.public"""
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # For Colab, and for Jupyter.


def cell(tools: dict[str, str], say: Translator) -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in tools.items():
            entry = zipfile.ZipInfo(name)  # With no date, so that every handout is the same.
            entry.create_system = 3
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    title = say(_("Run this cell first. It unpacks the tests."))
    return _CELL.format(title=title, packed=base64.b64encode(packed.getvalue()).decode())
