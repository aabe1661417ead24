"""The web page, in headless Chromium."""

import re
import shutil

import pytest
from engine_process import PATIENCE
from playwright.sync_api import expect, sync_playwright
from server_process import Server

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
expect.set_options(timeout=1000 * PATIENCE)

FIRST_MOVES = {
    "chess": ["e2", "e4"],
    "fox-and-hounds": ["e1", "d2"],
    "connect4": ["4"],
    "reversi": ["d3"],
    "cube3": ["b23"],
    "cube4": ["d14"],
    "cube5": ["a52"],
    "go9": ["J9"],
    "go13": ["D10"],
    "go19": ["T1"],
    "synthetic": ["e1", "d2"],
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address():
    with Server("--token", "secret") as server:
        yield f"http://127.0.0.1:{server.port}/"


@pytest.fixture
def page(browser, address):
    """A phone's, which must report no error and ask nothing of another site."""
    with browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True) as context:
        opened = context.new_page()
        errors, requests = [], []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: requests.append(request.url))
        opened.goto(address + "#token=secret")
        opened.uncheck("#analyse")
        expect(opened.locator("#status")).to_have_text("White to move")
        yield opened
        assert errors == []
        assert all(url.startswith(address) for url in requests)


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]').first


def set_up(page, text):
    page.fill("#position", text)
    page.press("#position", "Enter")


def test_the_page_offers_every_game(page, engine):
    [variants] = [line for line in engine.ask("uci") if "UCI_Variant" in line]
    offered = page.locator("#game option").evaluate_all("all => all.map(each => each.value)")
    assert sorted(offered) == sorted(variants.split(" var ")[1:]) == sorted(FIRST_MOVES)


def test_a_move_is_answered_and_undone_in_every_game(page):
    page.select_option("#strength", "800")
    for game, cells in FIRST_MOVES.items():
        page.select_option("#game", game)
        expect(page.locator("#moves")).to_be_empty()
        move = "".join(cells)
        for name in cells:
            cell(page, name).tap()
        expect(page.locator("#moves")).to_have_text(re.compile(rf"^{move} \S+$"))
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.click("#undo")
    expect(page.locator("#moves")).to_be_empty()


def test_the_keyboard_plays_and_legal_moves_are_shown(page):
    page.select_option("#side", "both")
    set_up(page, "startpos moves e2e4 e7e5")
    expect(page.locator("#moves")).to_have_text("e2e4 e7e5")
    cell(page, "h1").focus()
    for key in ["ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    marked = page.locator(".legal").evaluate_all("all => all.map(each => each.dataset.cell)")
    assert marked == ["f3", "h3", "e2"]
    for key in ["ArrowUp", "ArrowUp", "ArrowLeft", "Space"]:
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_have_text("e2e4 e7e5 g1f3")


def test_a_pasted_position_is_analysed_and_a_promotion_chosen(page):
    page.check("#analyse")
    set_up(page, "7k/P7/6K1/8/8/8/8/8 w - - 0 1")
    expect(page.locator("#lines li").first).to_contain_text("#1")
    expect(page.locator("#cpu-rate")).to_have_text(re.compile(r"\d"))
    cell(page, "a7").click()
    cell(page, "a8").click()
    page.get_by_role("button", name="Rook", exact=True).click()
    expect(page.locator("#status")).to_have_text("White won")


def test_a_hostile_position_stays_text(page):
    set_up(page, "<img/src=x/onerror=window.hit=1> w - -")
    expect(page.locator("#notice")).to_contain_text("<img/src=x/onerror=window.hit=1>")
    assert page.locator("main img").count() == 0
    assert page.evaluate("window.hit") is None
    expect(cell(page, "e1")).to_have_attribute("aria-label", "e1, White king")


def test_life_is_drawn_pasted_stepped_and_run(page):
    census = page.locator("#census")
    page.click("#life-tab")
    expect(census).to_have_text("Generation 0, population 5")
    page.click("#clear")
    page.click("#step")
    expect(census).to_have_text("Generation 1, population 0")
    page.click("#zoom-in")
    for x in [100, 121, 142]:
        page.click("#field", position={"x": x, "y": 100})
    page.click("#step")
    expect(census).to_have_text("Generation 2, population 3")

    page.fill("#pattern", "<script>")
    page.get_by_role("button", name="Load").click()
    expect(page.locator("#life-notice")).to_contain_text("line 1")
    page.fill("#pattern", "x = 3, y = 3\nbo$2bo$3o!")
    page.get_by_role("button", name="Load").click()
    expect(census).to_have_text("Generation 0, population 5")
    page.click("#run")
    expect(census).to_have_text(re.compile(r"Generation \d\d+, population 5"))
    expect(page.locator("#speeds dd")).to_have_text([re.compile(r"\d")] * 2)
