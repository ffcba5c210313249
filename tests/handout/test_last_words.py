"""At home, a student always ends on something to do, and never on a traceback."""

import os
import subprocess
import sys

from tests.handout.support import files
from tests.kit import environment, posix_only, write


@posix_only
def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, write(tmp_path, files()) / "test_reinas.py"],
        stdout=writing,
        stderr=subprocess.PIPE,
        env=environment(),
        check=False,
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
