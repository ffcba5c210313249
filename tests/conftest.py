import gc
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from grader import api

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    gc.set_threshold(50_000)  # As the command line does.
    os.environ.pop("GITHUB_STEP_SUMMARY", None)
    os.environ.pop("GITHUB_ACTIONS", None)
    api.sandbox(print)


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects.
def pytest_collection_modifyitems(items):
    seen = Counter()
    for item in items:
        if sweep := item.get_closest_marker("sweep"):
            if seen[item.function] % sweep.kwargs["quick_one_in"]:
                item.add_marker(pytest.mark.slow)
            seen[item.function] += 1


def pytest_collection_finish(session):
    gc.freeze()  # The modules and the tests stay to the end, so no collection need visit them.


@pytest.fixture(scope="module")
def browser():
    """It ends with each module: while it runs, its thread keeps workers from being forked."""
    from playwright.sync_api import sync_playwright

    from tests.kit import tool

    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
