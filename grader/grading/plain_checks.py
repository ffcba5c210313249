"""Find the checks that need nothing of pytest but to be called."""

import inspect
from typing import Any

import pytest

from grader.grading import plugin

_OUR_MARKS = {"task", "parametrize", "must_recurse", "must_not_call"}


def plain_checks(session: pytest.Session) -> dict[pytest.Item, tuple[str, ...]]:
    """Each with the names of its parameters. A conftest.py may have hooks, so it leaves none."""
    files = (getattr(found, "__file__", "") for found in session.config.pluginmanager.get_plugins())
    if any(str(file).endswith("conftest.py") for file in files):
        return {}
    items: list[Any] = session.items
    return {item: item._fixtureinfo.argnames for item in items if _is_plain(item)}


def _is_plain(item: Any) -> bool:
    """It is a bare function, with only our marks, our fixtures and parameters of its own."""
    if type(item) is not pytest.Function or item.cls or hasattr(item.module, "pytest_plugins"):
        return False
    fixtures = item._fixtureinfo
    makers = {found[-1].func.__module__ for found in fixtures.name2fixturedefs.values()}
    return (
        not inspect.iscoroutinefunction(item.obj)
        and not inspect.isasyncgenfunction(item.obj)
        and {mark.name for mark in item.iter_markers()} <= _OUR_MARKS
        and set(fixtures.argnames) <= fixtures.name2fixturedefs.keys()
        and makers <= {plugin.__name__, pytest.Function.__module__}  # Where a parameter's is made.
    )
