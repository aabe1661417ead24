"""The handshake, the options and the choice of device."""

import os

import chess
import pytest
from engine_process import Engine, checked_best_move, notes, run

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize("dialect", ["uci", "ugi"])
def test_the_handshake_lists_the_options_and_opens_no_device(dialect):
    lines = run(stdin=f"\ufeff{dialect}\r\n").stdout.splitlines()
    assert lines[0].startswith("id name Foxhound")
    assert lines[-1] == f"{dialect}ok"
    assert not notes(lines)
    for name in ["Threads", "Hash", "Move Overhead", "SyzygyPath", "UCI_Chess960", "GpuHash"]:
        assert any(line.startswith(f"option name {name} type ") for line in lines)


def test_every_option_takes_its_own_default(engine):
    for line in engine.ask("uci"):
        if line.startswith("option name ") and " name Device " not in line:
            name, rest = line.removeprefix("option name ").split(" type ")
            value = f" value {rest.split()[2]}" if rest != "button" else ""
            assert engine.ask(f"setoption name {name.upper()}{value}") == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Hash", "900000"),
        ("GpuHash", "900000"),
        ("Threads", "0"),
        ("MultiPV", "two"),
        ("Ponder", "maybe"),
        ("UCI_Variant", "shogi"),
        ("GpuIds", "0,,1"),
        ("EvalFile", "absent/my  net.nnue"),
        ("Debug Log File", "absent/log.txt"),
    ],
)
def test_a_bad_value_is_named_and_play_goes_on(engine, name, value):
    [line] = engine.ask(f"setoption name {name} value {value}")
    assert line.startswith(f"info string {name} keeps its old value")
    assert value in line
    checked_best_move(engine.search("go depth 4"), chess.Board())


@pytest.mark.parametrize("name", ["EvalFile", "BookFile", "Debug Log File"])
def test_a_pipe_or_device_is_refused_and_not_waited_for(engine, tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    for path in [tmp_path / "pipe", "/dev/stdin", "/dev/zero", "-"]:
        assert "not a regular file" in notes(engine.ask(f"setoption name {name} value {path}"))


def test_unknown_words_are_named(engine):
    assert "'Colour'" in notes(engine.ask("setoption name Colour value red"))
    assert "'castle now'" in notes(engine.ask("castle now", "", "# go", "debug on"))
    assert engine.ask("please d")[-1] == f"Fen: {chess.STARTING_FEN}"


def test_the_device_is_named_once_for_each_change():
    with Engine(NO_GPU) as engine:
        [line] = engine.ask("setoption name Device value gpu")
        assert line.startswith("info string using the CPU: ")
        assert engine.ask("ucinewgame", "setoption name Device value gpu") == []
        lines = engine.search("setoption name GpuMode value team", "go depth 4")
        assert notes(lines) == line
        checked_best_move(lines, chess.Board())
        assert engine.ask("setoption name GpuIds value 1,0") == [line]


def test_with_no_gpu_and_no_net_it_names_both_and_plays(tmp_path):
    with Engine(NO_GPU) as engine:
        net, device = engine.ask(
            "setoption name Device value gpu", f"setoption name EvalFile value {tmp_path}/absent"
        )
        assert ("absent" in net, "using the CPU" in device) == (True, True)
        checked_best_move(engine.search("go depth 4"), chess.Board())


def test_a_short_search_leaves_the_device_to_the_next_isready():
    with Engine(NO_GPU) as engine:
        lines = engine.search("go wtime 500 btime 500")
        assert "too short to open a GPU" in notes(lines)
        checked_best_move(lines, chess.Board())
        assert not notes(engine.search("go movetime 1"))
        [line] = engine.ask()
        assert line.startswith("info string using the CPU: ")


def test_the_debug_log_holds_both_sides(engine, tmp_path):
    log = tmp_path / "my  log.txt"
    engine.ask(f"setoption name debug log file value {log}")
    engine.ask("setoption name Debug Log File value <empty>")
    entries = [line.split(" ", 1)[1] for line in log.read_text().splitlines()]
    assert entries == [">> isready", "<< readyok", ">> setoption name Debug Log File value <empty>"]


def test_the_debug_log_extends_only_a_log(engine, tmp_path):
    for name, text, is_log in [("old.txt", "12 >> uci\n", True), ("game.pgn", "1. e4 *\n", False)]:
        (tmp_path / name).write_text(text)
        said = engine.ask(f"setoption name Debug Log File value {tmp_path / name}")
        assert ("is not a debug log" not in "".join(said)) == is_log
        assert ((tmp_path / name).read_text() != text) == is_log
