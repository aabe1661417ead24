"""The web page, in headless Chromium."""

import io
import re
import shutil

import chess
import chess.pgn
import pytest
from engine_process import PATIENCE
from playwright.sync_api import expect, sync_playwright
from server_process import Server

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
expect.set_options(timeout=1000 * PATIENCE)

FIRST_MOVES = {
    "chess": ["e2", "e4"],
    "chess960": ["b2", "b3"],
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


SCHOLAR = """[White "<i>Ann</i>"]
[Black "Bob"]
[Result "1-0"]

1. e4 e5 2. Qh5 {early} Nc6 3. Bc4 Nf6 4. Qxf7# 1-0
"""
SCHOLARS_MOVES = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address():
    with Server("--token", "secret", "--max-movetime", "300") as server:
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
        expect(opened.locator("#status")).to_have_text("White to move")
        yield opened
        assert errors == []
        assert all(url.startswith(address) for url in requests)


def cell(page, name):
    return page.locator(f'[data-cell="{name}"]').first


def set_up(page, text):
    page.fill("#position", text)
    page.press("#position", "Enter")


def load_scholar(page):
    set_up(page, SCHOLAR)
    expect(page.locator("#moves")).to_have_text(SCHOLARS_MOVES)


def current_move(page):
    return page.locator("[aria-current]")


def centre(page, name):
    """In one step, as a redraw replaces the cells."""
    cell(page, name).wait_for()
    return page.evaluate(
        """name => {
          const cell = document.querySelector(`[data-cell="${name}"]`);
          cell.scrollIntoView({ block: "nearest" });
          const box = cell.getBoundingClientRect();
          return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
        }""",
        name,
    )


def downloaded_game(page):
    with page.expect_download() as download:
        page.click("#download")
    game = chess.pgn.read_game(io.StringIO(download.value.path().read_text()))
    assert game.errors == []
    return game


def test_a_pasted_game_and_an_opened_file_are_read_in_san(page):
    load_scholar(page)
    expect(page.locator("#title")).to_have_text("<i>Ann</i> – Bob, 1-0")
    two_games = '[White "Zoë"]\n\n1. d4 d5 *\n\n[White "Cy"]\n\n1. Nf3 Ke2 *\n'.encode("utf-16")
    page.set_input_files("#file", {"name": "a.pgn", "mimeType": "", "buffer": two_games})
    expect(page.locator("#moves")).to_have_text("1. d4 d5")
    expect(page.locator("#title")).to_contain_text("Zoë")
    page.select_option("#games", index=1)
    expect(page.locator("#moves")).to_have_text("1. Nf3")
    expect(page.locator("#notice")).to_contain_text("Ke2")


def test_keys_and_clicks_step_through_a_game_and_a_side_line_leaves_it_whole(page):
    load_scholar(page)
    cell(page, "a5").click()
    for key, move in [
        ("End", "4. Qxf7#"),
        ("ArrowLeft", "Nf6"),
        ("Home", None),
        ("ArrowRight", "1. e4"),
    ]:
        page.keyboard.press(key)
        expect(current_move(page)).to_have_text([move] if move else [])
    page.click("#next")
    expect(current_move(page)).to_have_text("e5")
    page.get_by_role("button", name="3. Bc4").click()
    expect(cell(page, "c4")).to_have_attribute("aria-label", "c4, White bishop")
    cell(page, "g7").tap()
    cell(page, "g6").tap()
    expect(page.locator("#branch")).to_have_text("3... g6")
    expect(page.locator("#moves")).to_have_text(SCHOLARS_MOVES)
    page.click("#leave-line")
    expect(current_move(page)).to_have_text("3. Bc4")


def test_pieces_are_dragged_by_mouse_and_by_finger(page):
    page.select_option("#side", "both")
    for start, end in [("e2", "e5"), ("e2", "e4")]:
        page.mouse.move(**centre(page, start))
        page.mouse.down()
        page.mouse.move(**centre(page, end), steps=3)
        page.mouse.up()
    expect(page.locator("#moves")).to_have_text("1. e4")
    screen = page.context.new_cdp_session(page)
    for kind, names in [("Start", ["g8"]), ("Move", ["g7"]), ("Move", ["f6"]), ("End", [])]:
        points = [centre(page, name) for name in names]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.locator("#moves")).to_have_text("1. e4 Nf6")


def test_the_board_flips_and_shows_a_check_and_the_best_move(page):
    set_up(page, "3r3k/6pp/8/8/8/8/6PP/3R3K w - - 0 9 moves h2h3 d8d1")
    expect(page.locator("#moves")).to_have_text("9. h3 Rxd1+")
    expect(page.locator(".check")).to_have_attribute("data-cell", "h1")
    expect(page.locator("#lines li").first).to_contain_text("10. Kh2")
    for corner, heading in [("a8", "rotate(-90)"), ("h1", "rotate(90)")]:
        expect(page.locator(".cell").first).to_have_attribute("data-cell", corner)
        expect(page.locator("#arrow")).to_have_attribute("aria-label", "Best: h1h2")
        assert heading in page.locator("#arrow path").get_attribute("transform")
        page.click("#flip")


def test_chess960_is_played_analysed_and_saved(page):
    page.select_option("#game", "chess960")
    expect(page.locator("#position")).not_to_have_value(chess.STARTING_FEN)
    assert chess.Board(page.input_value("#position"), chess960=True).chess960_pos() is not None
    page.select_option("#game", "chess")
    set_up(page, "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1")
    expect(page.locator("#game")).to_have_value("chess960")
    cell(page, "b1").tap()
    cell(page, "h1").tap()
    expect(page.locator("#moves")).to_have_text("1. O-O")
    expect(page.locator("#lines li").first).to_contain_text("1... ")
    game = downloaded_game(page)
    assert (game.board().chess960, game.next().uci()) == (True, "b1h1")


def test_a_review_has_a_graph_to_click_and_is_downloaded_and_outlives_a_reload(page):
    load_scholar(page)
    page.click("#review")
    expect(page.locator("#moves .blunder")).to_have_text("Nf6??")
    expect(page.locator("#figures tr").last).to_have_text(re.compile(r"^Bob\d+%.*1$"))
    page.locator("#graph .blunder").click()
    expect(page.locator("#verdict")).to_contain_text("Nf6?? Blunder.")
    page.reload()
    expect(current_move(page)).to_have_text("Nf6??")
    expect(cell(page, "f6")).to_have_attribute("aria-label", "f6, Black knight")
    _, _, qh5, _, _, nf6, _ = downloaded_game(page).mainline()
    assert ("early" in qh5.comments, nf6.nags) == (True, {chess.pgn.NAG_BLUNDER})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_game_against_the_engine_has_no_hints_until_one_is_asked_for(page):
    load_scholar(page)
    expect(page.locator("#arrow")).to_be_visible()
    page.select_option("#side", "first")
    page.click("#new")
    expect(page.locator("#moves")).to_be_empty()
    cell(page, "e2").tap()
    cell(page, "e4").tap()
    expect(page.locator("#moves button")).to_have_count(2)
    page.reload()
    expect(page.locator("#moves button")).to_have_count(2)
    assert downloaded_game(page).headers["Black"] == "Foxhound"
    for hint in ["#arrow", "#bar", "#lines li"]:
        expect(page.locator(hint)).to_be_hidden()
    page.click("#hint")
    expect(page.locator("#arrow")).to_be_visible()


def test_go_has_coordinates_and_a_score(page):
    page.select_option("#game", "go9")
    expect(page.locator(".columns")).to_have_text("ABCDEFGHJ")
    expect(page.locator(".rows")).to_have_text("987654321")
    set_up(page, "startpos moves E5 C3 G7")
    expect(page.locator("#score")).to_contain_text("W+6.5")


def test_the_page_offers_every_game(page, engine):
    [variants] = [line for line in engine.ask("uci") if "UCI_Variant" in line]
    offered = page.locator("#game option").evaluate_all("all => all.map(each => each.value)")
    assert (
        sorted(offered) == sorted([*variants.split(" var ")[1:], "chess960"]) == sorted(FIRST_MOVES)
    )


def test_a_move_is_answered_and_undone_in_every_game(page):
    page.select_option("#strength", "800")
    for game, cells in FIRST_MOVES.items():
        page.select_option("#game", game)
        expect(page.locator("#moves")).to_be_empty()
        move = cells[-1] if game.startswith("chess") else "".join(cells)
        for name in cells:
            cell(page, name).tap()
        expect(page.locator("#moves")).to_have_text(re.compile(rf"^1\. {move} \S+ $"))
        assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.click("#undo")
    expect(page.locator("#moves")).to_be_empty()


def test_the_keyboard_plays_and_legal_moves_are_shown(page):
    set_up(page, "startpos moves e2e4 e7e5")
    expect(page.locator("#moves")).to_have_text("1. e4 e5")
    cell(page, "h1").focus()
    for key in ["ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    marked = page.locator(".legal").evaluate_all("all => all.map(each => each.dataset.cell)")
    assert marked == ["f3", "h3", "e2"]
    for key in ["ArrowUp", "ArrowUp", "ArrowLeft", "Space"]:
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_have_text("1. e4 e5 2. Nf3")


def test_a_pasted_position_is_analysed_and_a_promotion_chosen(page):
    set_up(page, "7k/P7/6K1/8/8/8/8/8 w - - 0 1")
    expect(page.locator("#lines li").first).to_contain_text("#1")
    expect(page.locator("#cpu-rate")).to_have_text(re.compile(r"\d"))
    cell(page, "a7").click()
    cell(page, "a8").click()
    expect(page.locator("#choices button")).to_have_text(["Queen", "Rook", "Bishop", "Knight"])
    page.get_by_role("button", name="Rook", exact=True).click()
    expect(page.locator("#moves")).to_have_text("1. a8=R#")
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
