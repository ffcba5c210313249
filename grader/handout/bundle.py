"""Carry the package `support` in one piece: as a file of its own, or in a notebook's cell."""

import base64
import io
import re
import zipfile
import zlib

from grader.handout.support import version_check
from grader.i18n import Translator, _

# One statement that names `In`, so the grader passes over it. Intake leaves out PUBLIC_TESTS.
# The imports are in a function, or a student who forgot one of them would not find out here.
_CELL = """\
# @title {title}
if In:
    def _unpack_the_tests():
        import atexit, base64, io, shutil, sys, tempfile, zipfile, zlib

        PUBLIC_TESTS = "{packed}"
        folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, True)
        zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(PUBLIC_TESTS)))).extractall(folder)
        sys.path.insert(0, folder)
        import support.public

    _unpack_the_tests()
    del _unpack_the_tests
    print({ready!r})"""
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # For Colab, and for Jupyter.

# With `__path__`, Python takes a module for a package, and looks there for its parts.
_FILE = '''\
"""{title}"""

{version_check}
import atexit, base64, io, shutil, tempfile, zipfile, zlib

PUBLIC_TESTS = """
{packed}
"""
_folder = tempfile.mkdtemp()
atexit.register(shutil.rmtree, _folder, True)
zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(PUBLIC_TESTS)))).extractall(_folder)
__path__ = [_folder + "/support"]
'''


def as_a_file(package: dict[str, str], say: Translator) -> str:
    title = say(_("The public tests need this file beside them. There is nothing to edit in it."))
    packed = "\n".join(re.findall(".{1,96}", _packed(package, {})))
    return _FILE.format(title=title, version_check=version_check(say), packed=packed)


def as_a_cell(package: dict[str, str], scripts: dict[str, str], say: Translator) -> str:
    """It has the exercise's own files too, so that the notebook works alone."""
    title = say(_("Run this cell first. It unpacks the tests."))
    ready = say(_("The tests are ready."))
    return _CELL.format(title=title, ready=ready, packed=_packed(package, scripts))


def _packed(package: dict[str, str], beside: dict[str, str]) -> str:
    files = {f"support/{name}": text for name, text in package.items()} | beside
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)  # With no date, so that every handout is the same.
            entry.create_system = 3
            archive.writestr(entry, text)
    # Compressed as a whole, it is a fifth smaller than file by file.
    return base64.b64encode(zlib.compress(packed.getvalue(), 9)).decode()
