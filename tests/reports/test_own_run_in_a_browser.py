"""The player of a student's own run, on the feedback page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from grader.i18n import ENGLISH
from grader.reports.pages import feedback_page
from tests.explaining.test_own_run import FREE
from tests.kit import EXERCISE, graded, program, write

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
WRONG_ITEM = program(FREE)
# With long lines, in the first card and in its run, and far down the file.
CRASH = program("""
def pintaTablero(reinas):
    for numero_de_la_fila_que_se_dibuja in range(len(reinas) + 1):
        for numero_de_la_columna in range(len(reinas)):
            print("*" if reinas[numero_de_la_fila_que_se_dibuja] == numero_de_la_columna else ".", end="")
        print()
""")
# Its first card has the two searches and its own run, and is taller than a sheet.
TALL = program().replace("(filled + 1, 1)", "(filled + 1, 2)")


@pytest.fixture(scope="module")
def results():
    return {
        "wrong item": graded(WRONG_ITEM, tasks=["disponibles"]),
        "crash": graded(CRASH, tasks=["pintaTablero"], quick=False),
        "tall": graded(TALL, tasks=["resolverPila"]),
    }


@pytest.fixture
def visit(browser, results, tmp_path):
    """No page may log an error or ask for anything."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))

    def opened(name, size=LAPTOP):
        write(tmp_path, {f"{name}.html": feedback_page(results[name], EXERCISE, ENGLISH)})
        page.set_viewport_size(size)
        page.goto((tmp_path / f"{name}.html").as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []


@pytest.fixture
def run(results):
    return results["wrong item"].feedback.findings["disponibles"][0].run


def shown(page):
    """The step by the slider, the number of the marked line, and the variables."""
    player = page.locator(".own-run")
    return (
        int(player.get_by_role("slider").input_value()),
        int(player.locator("[aria-current] b").inner_text()),
        player.locator(".part", has_text="Variables").locator("li").all_inner_texts(),
    )


def recorded(run, number):
    step = run.steps[number - 1]
    return number, run.code[step.line].number, [f"{name} = {v}" for name, v in step.variables]


def test_it_opens_at_the_step_that_matters_and_says_why(visit, run):
    page = visit("wrong item")
    assert run.start > 0 and shown(page) == recorded(run, run.start + 1)
    expect(page.locator(".own-run [aria-current]")).to_contain_text("libres.append(col)")
    expect(page.locator(".own-run .notes")).to_contain_text("in the list, and it stays there")
    expect(page.locator(".own-run svg")).to_be_visible()


def test_the_keys_that_it_names_move_it_and_stop_at_the_ends(visit, run):
    page, start, last = visit("wrong item"), run.start + 1, len(run.steps)
    expect(page.locator(".own-run .keys")).to_contain_text("← and → move one step. Home and End")
    page.locator(".own-run").focus()
    for key, number in [
        ("ArrowLeft", start - 1),
        ("ArrowRight", start),
        ("ArrowRight", start + 1),
        ("Home", 1),
        ("ArrowLeft", 1),
        ("End", last),
        ("ArrowRight", last),
    ]:
        page.keyboard.press(key)
        assert shown(page) == recorded(run, number), key


def test_the_box_needs_no_enter(visit, run):
    page = visit("wrong item")
    box = page.get_by_role("spinbutton")
    box.fill("")
    assert shown(page) == recorded(run, run.start + 1)
    page.keyboard.type("12")
    assert (box.input_value(), shown(page)) == ("12", recorded(run, 12))
    page.get_by_role("button", name="Forward").click()
    assert (box.input_value(), shown(page)) == ("13", recorded(run, 13))
    page.keyboard.type("5")
    page.keyboard.press("ArrowRight")
    assert (box.input_value(), shown(page)) == ("6", recorded(run, 6))
    box.fill("999")
    box.blur()
    assert (int(box.input_value()), shown(page)) == (len(run.steps), recorded(run, len(run.steps)))


@pytest.mark.parametrize("name", ["wrong item", "crash", "tall"])
def test_on_a_phone_nothing_scrolls_sideways_and_the_explanation_comes_first(visit, name):
    page = visit(name, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    player = page.locator(".player").first.bounding_box()
    for words in (".what", ".hint"):
        box = page.locator(words).last.bounding_box()
        assert box["y"] + box["height"] <= player["y"]
    marked = page.locator(".own-run [aria-current]").bounding_box()
    code = page.locator(".own-run .code").bounding_box()
    assert code["y"] <= marked["y"] <= code["y"] + code["height"] - marked["height"]
    assert marked["width"] <= code["width"]


def test_a_quoted_line_has_no_margin_and_links_to_its_place(visit):
    page = visit("crash", PHONE)
    number = next(at for at, line in enumerate(CRASH.split("\n"), 1) if 'print("*" if' in line)
    assert page.locator(".card pre").first.inner_text().startswith(f'line {number}: print("*" if')
    line = page.locator(".source > span").nth(number - 1)
    expect(line).not_to_be_in_viewport()
    page.get_by_role("link", name=f"line {number}").first.click()
    expect(line).to_be_in_viewport()
    assert page.locator(":target").inner_text() == line.inner_text()


def test_on_paper_a_tall_card_begins_on_the_first_sheet(visit):
    page = visit("tall")

    def headings(sheet):
        """A PDF's outline has the headings of the sheets that were printed."""
        pdf = page.pdf(format="A5", page_ranges=str(sheet), outline=True, tagged=True)
        return b" ".join(re.findall(rb"/Title \((.*)\)", pdf)).decode()

    assert "Fix this first" in headings(1) and "resolverPila" in headings(1)
    assert "Points" not in headings(1) and "resolverPila" not in headings(2)
