"""What runs on the student's own machine. It is copied into the handout, so it holds no answer.

It may import only the standard library, its siblings and the sandbox's guest modules.
"""

import sys

from grader.handout.support.translated import _

# Any Python 3 can read this file, and it is imported before those that an old one cannot.
if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit(_("These tests need Python 3.10 or later, which you can get from python.org."))
