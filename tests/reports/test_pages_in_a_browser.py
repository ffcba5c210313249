import re

import pytest
from playwright.sync_api import sync_playwright

from grader import commands
from tests.exercise.test_trace import FRAMES
from tests.kit import EXERCISE, ONLY_DRAWING, REFERENCE, changed, program, tool, write

SCRIPT = "<script>document.title = 'forged'</script><img src=x onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
STUDENTS = {
    "ana.py": REFERENCE,
    "beto.py": changed("(c, c + k, c - k):", "(c, c + k):"),
    "carla.py": changed("while pila[-1][1] == n:", "if pila[-1][1] >= n:"),
    "davi &amp; #1.py": program(f"def pintaTablero(reinas):\n    print({SCRIPT!r})\n"),
    "élida.py": ONLY_DRAWING,
    "fabio.pdf": "%PDF-1.4",
}


@pytest.fixture(scope="module")
def browser():
    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def out(browser, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("class"), STUDENTS)
    out = tmp_path_factory.mktemp("out")
    commands.grade(EXERCISE, folder, out, "en", None, 2, None, None, False)
    commands.trace(EXERCISE, 4, None, out / "trace.html", "pt")
    return out


@pytest.fixture
def visit(browser, out):
    """Every page that a test opens must fit a phone, log no error and ask for nothing."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))

    def opened(name):
        page.goto((out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield opened
    page.close()
    assert trouble == []


def state(page, search):
    side = page.locator(f"[data-search={search}]")
    stack = [list(map(int, re.findall(r"\d+", x))) for x in side.locator("li").all_inner_texts()]
    return [stack[::-1], int(side.locator(".filled").inner_text().split("=")[1])]


def test_a_page_opens_on_the_score_and_the_board(visit):
    page = visit("feedback/beto.html")
    assert page.locator(".score").inner_text() == "88 / 100"
    assert page.locator("h3").all_inner_texts() == ["disponibles: Only one diagonal is checked"]
    assert page.get_by_role(
        "img", name="The queen in row 0, column 1 attacks row 1, column 0."
    ).is_visible()
    assert page.locator(".source .k").first.inner_text() == "def"


def test_the_player_opens_where_the_searches_part_and_steps_both_ways(visit):
    page = visit("feedback/carla.html")
    assert state(page, "mine") == [[[1, 1], [2, 5]], 1]
    assert state(page, "slides") == FRAMES[24][1:]
    page.get_by_role("button", name="Back").click()
    assert state(page, "mine") == state(page, "slides") == FRAMES[23][1:]
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Forward").click()
    assert state(page, "slides") == FRAMES[25][1:]


def test_the_projected_trace_shows_the_slides_states(visit):
    page = visit("trace.html")
    for frame in FRAMES:
        assert state(page, "slides") == frame[1:]
        page.keyboard.press("ArrowRight")
    assert page.locator("html").get_attribute("lang") == "pt"


def test_a_students_script_is_shown_as_text(visit):
    page = visit("index.html")
    page.locator("#students").get_by_role("link", name="davi &amp; #1", exact=True).click()
    assert SCRIPT in page.locator(".card").inner_text()
    page.get_by_role("link", name="Student's page").click()
    assert SCRIPT in page.locator(".card").inner_text()
    assert SCRIPT in page.locator(".source").inner_text()
    assert page.title() == "N queens: davi &amp; #1"
