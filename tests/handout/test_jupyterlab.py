"""The handout's notebook in real JupyterLab, in a real browser."""

import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.explaining.test_own_run import FREE
from tests.handout.support import files
from tests.jupyter import JupyterServer
from tests.kit import write

pytestmark = pytest.mark.slow
PATIENCE = 120  # Seconds. It is a bound, and no measure of speed.
SETTINGS = {
    "docmanager-extension/plugin": '{"autosave": false}',  # Only the key may save.
    "apputils-extension/notification": '{"fetchNews": "false"}',
}


@pytest.fixture
def lab(browser, tmp_path):
    book = nbformat.reads(files()["reinas.ipynb"], as_version=4)
    book.cells = [c for c in book.cells if c.id in ("tests", "disponibles", "check-disponibles")]
    book.cells[1].source = FREE
    write(tmp_path, {"reinas.ipynb": nbformat.writes(book)})
    for extension, settings in SETTINGS.items():
        write(
            tmp_path,
            {f"user/lab/user-settings/@jupyterlab/{extension}.jupyterlab-settings": settings},
        )
    server = JupyterServer(tmp_path.resolve(), with_lab=True)
    with server.start() as process:
        try:
            server.wait_for(process)
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(server.url(f"lab/tree/reinas.ipynb?token={server.token}"))
            yield page
            page.close()
        finally:
            process.terminate()  # It ends its kernel.


def test_a_check_plays_the_wrong_run_and_ctrl_s_still_saves_after_a_click_in_it(lab, tmp_path):
    lab.get_by_text("| Idle").wait_for()
    lab.get_by_role("menuitem", name="Run", exact=True).click()
    lab.get_by_text("Run All Cells", exact=True).click()
    player = lab.locator(".jp-OutputArea .player")
    player.locator("[aria-current]", has_text="libres.append(col)").wait_for()
    expect(lab.locator(".jp-OutputArea").last).to_contain_text("Only one diagonal is checked")
    expect(player.locator("svg")).to_be_visible()

    box = player.get_by_role("spinbutton")
    start = int(box.input_value())
    player.get_by_role("button", name="Back").click()
    lab.keyboard.press("ArrowLeft")
    expect(box).to_have_value(str(start - 2))
    lab.keyboard.press("1")  # For Jupyter, this would make the cell a heading.
    expect(box).to_have_value("1")

    player.locator(".code").click()
    saved = tmp_path / "reinas.ipynb"
    assert b"data-panes" not in saved.read_bytes()
    lab.keyboard.press("ControlOrMeta+s")
    deadline = time.monotonic() + PATIENCE
    while b"data-panes" not in saved.read_bytes():
        assert time.monotonic() < deadline, "The notebook was not saved."
        lab.wait_for_timeout(100)
    expect(lab.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)
