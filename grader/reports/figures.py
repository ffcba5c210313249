"""Numbers as the reader writes them."""

from collections.abc import Callable

from grader.i18n import Translator
from grader.text import number


def figures(say: Translator) -> Callable[[float], str]:
    return getattr(say, "number", number)
