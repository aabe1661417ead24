"""Syzygy tables in play, with python-chess as the reference prober."""

import os
import random
import re
import shutil
from pathlib import Path

import chess
import chess.syzygy
import pytest
from engine_process import Engine, checked_best_move, field, notes, scored
from syzygy_tables import TABLES, random_position, require_tables, sign

QUEEN_ALONE = "8/8/8/3k4/8/8/8/KQ6 w - - 0 1"
WIN = 25_000


@pytest.fixture(scope="module", autouse=True)
def reference():
    require_tables()
    with chess.syzygy.open_tablebase(str(TABLES)) as tables:
        yield tables


def use_tables(engine, path=TABLES):
    return notes(engine.ask(f"setoption name syzygypath value {path}"))


def search(engine, board, limits):
    moves = " ".join(move.uci() for move in board.move_stack)
    return engine.search(f"position fen {board.root().fen()} moves {moves}", f"go {limits}")


def best_move(engine, board, limits):
    return chess.Move.from_uci(checked_best_move(search(engine, board, limits), board))


def claimed(line):
    """1, 0 or -1, from a score that must be a proof."""
    if " mate " in line:
        return sign(int(field(line, "mate")))
    return {WIN: 1, 0: 0, -WIN: -1}[int(field(line, "cp"))]


def value_after(reference, board, move):
    board = board.copy()
    board.push(move)
    return -sign(reference.probe_wdl(board))


def copy_of_tables(folder, pattern="*.rtb?"):
    folder.mkdir()
    for file in TABLES.glob(pattern):
        shutil.copyfile(file, folder / file.name)
    return folder


def expect_values(engine, reference, boards):
    for board in boards:
        lines = search(engine, board, "depth 1")
        move = chess.Move.from_uci(checked_best_move(lines, board))
        value = sign(reference.probe_wdl(board))
        assert (claimed(lines[-2]), value_after(reference, board, move)) == (value, value), board
        assert int(field(lines[-2], "tbhits")) > 0


def positions_of(folder, count):
    dice = random.Random(1)
    return [random_position(dice, file.stem) for file in sorted(folder.glob("*.rtbw")) * count]


@pytest.mark.parametrize("files", ["*.rtb?", "*.rtbw"])
def test_the_move_keeps_the_value_in_every_table(engine, reference, tmp_path, files):
    assert "found 5 WDL" in use_tables(engine, copy_of_tables(tmp_path / "my  tables", files))
    expect_values(engine, reference, positions_of(TABLES, 40))


@pytest.mark.skipif("SYZYGY_PATH" not in os.environ, reason="SYZYGY_PATH names no published tables")
def test_the_move_keeps_the_value_in_the_published_tables(engine):
    folder = Path(os.environ["SYZYGY_PATH"])
    assert "skipped" not in use_tables(engine, folder)
    en_passant = chess.Board("8/8/8/2k5/3Pp3/8/8/7K b - d3 0 1")
    with chess.syzygy.open_tablebase(str(folder)) as published:
        expect_values(engine, published, [*positions_of(folder, 8), en_passant])


def mapped_tables(engine):
    """The flags of each table's mapping."""
    mappings = Path(f"/proc/{engine.process.pid}/smaps").read_text()
    return dict(re.findall(r"(?s)/(\w+\.rtb.)\n.*?VmFlags:([^\n]*)", mappings))


def test_the_system_does_not_read_ahead_in_a_table(engine):
    use_tables(engine)
    for board in positions_of(TABLES, 5):
        search(engine, board, "depth 1")
    flags = mapped_tables(engine)
    assert {"KPvK.rtbw", "KPvK.rtbz", "KRvK.rtbz"} <= flags.keys()
    assert [name for name in flags if "rr" not in flags[name].split()] == []


def test_wide_distances_are_never_read(engine, reference):
    said = use_tables(engine, f"{TABLES / 'wide'}:{TABLES}")
    assert "KQvK.rtbz: Fathom misreads" in said
    assert "5 WDL and 4 DTZ" in said
    expect_values(engine, reference, positions_of(TABLES, 20))
    assert {"KQvK.rtbz", "KRvK.rtbz"} & mapped_tables(engine).keys() == {"KRvK.rtbz"}


@pytest.mark.parametrize("name", ["KQvK", "KRvK", "KPvK"])
def test_it_mates_within_the_fifty_move_rule_with_no_ply_to_spare(engine, reference, name):
    def resistance(move):
        board.push(move)
        distance = reference.probe_dtz(board) if board.halfmove_clock else 0
        board.pop()
        return distance

    use_tables(engine)
    dice = random.Random(2)
    board = max((random_position(dice, name) for _ in range(30)), key=reference.probe_dtz)
    board.halfmove_clock = 99 - reference.probe_dtz(board)
    winner = board.turn
    while not board.is_checkmate():
        assert not board.is_game_over()
        assert not board.is_fifty_moves()
        assert not board.is_repetition()
        if board.turn == winner:
            board.push(best_move(engine, board, "depth 1"))
        else:
            board.push(max(board.legal_moves, key=resistance))
    assert board.turn != winner


@pytest.mark.parametrize(("clock", "value"), [(0, 1), (60, 1), (85, 0), (120, 0)])
def test_the_clock_turns_a_long_win_into_a_draw(engine, reference, clock, value):
    use_tables(engine)
    board = chess.Board(f"8/8/8/4k3/8/8/8/KR6 w - - {clock} 90")
    lines = search(engine, board, "depth 6")
    assert claimed(lines[-2]) == value
    assert value_after(reference, board, chess.Move.from_uci(field(lines[-1], "bestmove"))) == 1


def test_repetition_is_taken_by_the_loser_and_denied_by_the_winner(engine):
    use_tables(engine)
    engine.ask("setoption name MultiPV value 99")
    board = chess.Board("8/8/8/4k3/8/8/8/KR6 w - - 0 1")
    for move in ["b1b2", "e5e6", "b2b1", "e6e5", "b1b2", "e5e6"]:
        board.push_uci(move)
    lines = scored(search(engine, board, "depth 1"))
    assert [field(line, "pv") for line in lines if claimed(line) == 0] == ["b2b1"]
    assert field(lines[-1], "pv") == "b2b1"
    board.push_uci("b2b1")
    assert field(search(engine, board, "depth 1")[-1], "bestmove") == "e6e5"


def test_multipv_gives_every_move_its_value_in_order(engine, reference):
    use_tables(engine)
    engine.ask("setoption name MultiPV value 99")
    board = chess.Board(QUEEN_ALONE)
    lines = scored(search(engine, board, "depth 4"))[-board.legal_moves.count() :]
    values = [value_after(reference, board, chess.Move.from_uci(field(x, "pv"))) for x in lines]
    assert [claimed(line) for line in lines] == values == sorted(values, reverse=True)
    assert set(values) == {1, 0}
    worst = field(lines[-1], "pv")
    assert best_move(engine, board, f"depth 4 searchmoves {worst}").uci() == worst


def test_the_search_sees_through_a_capture_into_the_tables(engine):
    use_tables(engine)
    engine.ask("setoption name Threads value 4")
    # With a rook's pawn, taking the knight only draws.
    lines = search(
        engine, chess.Board("7k/8/8/7P/8/8/1n6/K7 w - - 0 1"), "depth 5 searchmoves a1b2"
    )
    assert field(lines[-2], "cp") == "0"
    lines = search(engine, chess.Board("8/8/4k3/8/8/3n4/8/K2R4 w - - 0 1"), "depth 5")
    assert (field(lines[-2], "cp"), field(lines[-2], "pv")) == (str(WIN - 1), "d1d3")


def test_castling_other_games_and_go_mate_leave_the_tables_alone(engine):
    use_tables(engine)
    assert (
        field(search(engine, chess.Board("4k3/8/8/8/8/8/8/4K2R w K"), "depth 1")[-2], "cp") != "0"
    )
    assert "tbhits" not in search(engine, chess.Board(QUEEN_ALONE), "mate 1 depth 2")[-2]
    engine.ask("setoption name UCI_Variant value reversi")
    assert "tbhits" not in engine.search("go depth 3")[-2]


def test_the_path_may_change_and_name_missing_folders(engine, tmp_path):
    board = chess.Board(QUEEN_ALONE)
    for _ in range(2):
        said = use_tables(engine, f"{tmp_path}/absent:{os.path.relpath(TABLES)}::{tmp_path}:")
        assert "absent': No such file" in said
        assert "holds no Syzygy table" in said
        assert int(field(search(engine, board, "depth 6")[-2], "tbhits")) > 0
        for nothing in ["<empty>", tmp_path]:
            use_tables(engine, nothing)
            assert "tbhits" not in search(engine, board, "depth 2")[-2]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:5000], "cut short"),
        (lambda data: data[:1296], "cut short"),
        (lambda data: data[:-64], "cut short"),
        (lambda data: b"", "cut short"),
        (lambda data: data + b"\n", "size is wrong"),
        (lambda data: data[:-999] + bytes(999), "blank"),
        (lambda data: b"<html>" + data[6:], "not a Syzygy table"),
        (lambda data: (TABLES / "KRvK.rtbw").read_bytes(), "men of its name"),
    ],
)
def test_a_damaged_table_is_named_and_skipped(tmp_path, damage, cause):
    folder = copy_of_tables(tmp_path / "tables")
    (folder / "KQvK.rtbw").write_bytes(damage((TABLES / "KQvK.rtbw").read_bytes()))
    (folder / "KBvK.rtbz").unlink()
    os.mkfifo(folder / "KBvK.rtbz")
    board = chess.Board(QUEEN_ALONE)
    with Engine({"TMPDIR": str(tmp_path)}) as engine:
        engine.ask("setoption name Device value cpu")
        pipe, damaged, summary = use_tables(engine, folder).splitlines()
        assert "KBvK.rtbz" in pipe
        assert "KQvK.rtbw" in damaged
        assert cause in damaged
        assert "4 WDL and 4 DTZ" in summary
        assert field(search(engine, board, "depth 2")[-2], "tbhits") == "0"
        assert (
            claimed(search(engine, chess.Board(QUEEN_ALONE.replace("Q", "R")), "depth 1")[-2]) == 1
        )
        # A sound copy in a later folder stands in.
        assert "5 WDL and 5 DTZ" in use_tables(engine, f"{folder}:{TABLES}")
        assert claimed(search(engine, board, "depth 1")[-2]) == 1
        engine.send("quit")
        assert engine.process.wait() == 0
    assert list(tmp_path.iterdir()) == [folder]


def test_no_damage_to_the_start_of_a_table_crashes_the_engine(tmp_path):
    dice = random.Random(3)
    folder = copy_of_tables(tmp_path / "tables")
    with Engine({"TMPDIR": str(tmp_path)}) as engine:
        for _ in range(80):
            file = folder / dice.choice(["KPvK.rtbw", "KPvK.rtbz", "KRvK.rtbw", "KRvK.rtbz"])
            use_tables(engine, "")
            data = bytearray((TABLES / file.name).read_bytes())
            data[dice.randrange(dice.choice([40, len(data) // 4]))] = dice.randrange(256)
            file.write_bytes(data)
            use_tables(engine, folder)
            best_move(engine, random_position(dice, file.stem), "depth 1")
            use_tables(engine, "")
            shutil.copyfile(TABLES / file.name, file)


def test_the_probe_limit_and_depth_keep_positions_from_the_tables(engine):
    def hits(fen, setting):
        engine.ask(f"setoption name {setting}", "ucinewgame")
        return int(field(scored(search(engine, chess.Board(fen), "depth 6"))[-1], "tbhits"))

    use_tables(engine)
    assert hits(QUEEN_ALONE, "SyzygyProbeLimit value 2") == 0
    assert hits(QUEEN_ALONE, "SyzygyProbeLimit value 3") > 0
    capture_ahead = "8/8/3k4/3p4/8/8/8/K2R4 w - - 0 1"
    assert hits(capture_ahead, "SyzygyProbeDepth value 1") > 0
    assert hits(capture_ahead, "SyzygyProbeDepth value 100") == 0


def test_without_the_fifty_move_rule_a_late_win_still_counts(engine):
    use_tables(engine)
    late = chess.Board("8/8/8/3k4/8/8/8/KR6 w - - 95 60")
    assert claimed(scored(search(engine, late, "depth 3"))[-1]) == 0
    engine.ask("setoption name Syzygy50MoveRule value false")
    assert claimed(scored(search(engine, late, "depth 3"))[-1]) == 1
