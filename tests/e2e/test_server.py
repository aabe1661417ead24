"""The text protocol over TCP, its limits, and many clients at once."""

import json
import signal
import socket

import chess
import pytest
from engine_process import PATIENCE, checked_best_move, field, notes, run, scored
from server_process import Server, wait_for

GAMES = ["chess", "fox-and-hounds", "connect4", "reversi", "cube3", "cube4", "cube5", "go9"]
ENGINES = 8


@pytest.fixture(scope="module")
def server():
    with Server() as started:
        yield started


@pytest.mark.parametrize("game", [*GAMES, "go13", "go19", "synthetic"])
def test_a_short_search_equals_the_analyser(server, game):
    client = server.connect()
    client.ask(f"setoption name UCI_Variant value {game}", "setoption name PerfectPlay value false")
    first = client.search("go nodes 100")[-1].split()[1]
    client.send(f"position startpos moves {first}", "query state")
    state = json.loads(client.until("response")[-1].removeprefix("response "))
    lines = client.search("go nodes 100")
    done = run("analyze", "-", "--game", game, "--nodes", "100", stdin=state["position"] + "\n")
    expected = json.loads(done.stdout)
    assert lines[-2].split(" pv ")[1].split() == expected["pv"]
    assert expected["bestmove"] in state["moves"]


def test_a_script_gets_the_answers_of_standard_input(server):
    script = (
        "ugi\nposition startpos moves e2e4\nd\neval\nquery p1turn\nquery state\ngo perft 2\n"
        "position fen nonsense\ngo depth 1\nquery result\nwho d\nsetoption name MultiPV value 0\n"
        "position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1\ngo nodes 10\ngo movetime 10\nquery result"
    )
    client = server.connect()
    client.socket.sendall(script.encode())
    client.socket.shutdown(socket.SHUT_WR)
    local = ("option", "info string using", "info string the input has ended")
    expected = run(stdin="setoption name Device value cpu\n" + script).stdout.splitlines()
    assert [line for line in client.rest() if not line.startswith(local)] == [
        line for line in expected if not line.startswith(local)
    ]


@pytest.mark.parametrize(
    "limit",
    ["depth 3", "depth 12", "depth 13", "nodes 50000", "movetime 50", "wtime 1 btime 1", "nodes 0"],
)
def test_each_kind_of_limit_gets_a_legal_move(server, limit):
    lines = server.connect().search(f"go {limit}")
    checked_best_move(lines, chess.Board())
    if limit.startswith("depth"):
        assert field(lines[-2], "depth") == limit.split()[1]


def test_searches_that_need_a_whole_engine(server):
    client = server.connect()
    assert client.search("go depth 4 searchmoves a2a3")[-1].startswith("bestmove a2a3")
    lines = client.search("setoption name MultiPV value 3", "go depth 5")
    assert [field(line, "multipv") for line in scored(lines)[-3:]] == ["1", "2", "3"]
    lines = client.search("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "go mate 1")
    assert lines[-1] == "bestmove a1a8"


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder", "ponderhit")])
def test_a_held_move_waits_for_its_release(server, go, release):
    client = server.connect()
    client.send(f"go {go} depth 2")
    client.until("info depth 2")
    assert not any(line.startswith("bestmove") for line in client.ask() + client.ask())
    checked_best_move(client.search(release), chess.Board())


def test_a_client_cannot_name_a_file_or_change_the_process(server, tmp_path, engine):
    def names(lines):
        return {line[12:].split(" type ")[0] for line in lines if line.startswith("option")}

    client = server.connect()
    withheld = names(engine.ask("uci")) - names(client.ask("uci"))
    assert withheld >= {"Threads", "Hash", "EvalFile", "SyzygyPath", "Debug Log File"}
    for name in withheld:
        assert "cannot set it" in notes(client.ask(f"setoption name {name} value {tmp_path}/file"))
    assert list(tmp_path.iterdir()) == []
    assert "does not run bench" in notes(client.ask("bench"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("position " + "x" * 70_000, "longer than 64 KiB"),
        ("go infinite\n" + "d\n" * 20_000, "512 KiB of commands"),
    ],
    ids=["line", "queue"],
)
def test_a_client_beyond_a_limit_is_told_and_closed(server, text, cause):
    client = server.connect()
    client.send(text)
    assert cause in client.rest()[-1]


def test_a_burst_of_commands_is_answered_in_full(server):
    client = server.connect()
    client.send(*["uci"] * 3000, "quit")
    assert client.rest().count("uciok") == 3000


@pytest.mark.parametrize("go", ["go depth 60", "go perft 12", "go infinite"])
def test_the_search_of_a_client_that_leaves_ends(go):
    with Server("--max-movetime", "1000000") as server:
        client = server.connect()
        client.send(go)
        wait_for(lambda: server.metric("foxhound_busy_seats") == 1)
        client.close()
        wait_for(lambda: server.metric("foxhound_busy_seats") == 0)
        wait_for(lambda: server.metric("foxhound_connections") == 1)


def test_clients_that_hold_every_engine_shut_nobody_out():
    with Server("--max-movetime", "1000000") as server:
        for _ in range(ENGINES):
            server.connect().send("go infinite")
        wait_for(lambda: server.metric("foxhound_busy_seats") == ENGINES)
        client = server.connect()
        checked_best_move(client.search("go movetime 100"), chess.Board())
        assert field(client.search("go depth 11 searchmoves e2e4")[-2], "depth") == "11"


def test_the_limits_on_time_and_connections():
    with Server("--max-movetime", "200", "--max-connections", "1") as server:
        client = server.connect()
        lines = client.search("go depth 60")
        checked_best_move(lines, chess.Board())
        assert "after 200 ms" in notes(lines)
        extra = server.connect()
        extra.send("uci")
        assert extra.rest() == ["info string refused: the server is full, at 1 connections"]
        assert server.request("/healthz")[0] == 503


def test_sigterm_finishes_the_searches_under_way():
    with Server() as server:
        idle, bounded, endless = server.connect(), server.connect(), server.connect()
        idle.ask()
        bounded.ask("go nodes 1000000")
        endless.ask("go infinite")
        server.process.send_signal(signal.SIGTERM)
        assert "shutting down" in notes(idle.rest())
        checked_best_move(endless.rest(), chess.Board())
        assert int(field(bounded.rest()[-2], "nodes")) >= 1_000_000
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize(("game", "connections"), [("chess", 100), ("connect4", 600), ("go9", 5)])
def test_many_games_at_once_among_nuisances(server, game, connections):
    flags = f"--port {server.port} --game {game} --connections {connections} --nuisances 8"
    done = run("serve", "load", *flags.split(), "--nodes", "20", "--max-plies", "60", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["games"], found["faults"]) == (0, connections, 0), done.stderr


def test_the_load_generator_reports_games_that_fail():
    with Server("--max-connections", "2") as server:
        flags = f"--port {server.port} --connections 5 --nodes 20 --max-plies 20 --json"
        done = run("serve", "load", *flags.split())
    assert (done.returncode, json.loads(done.stdout)["faults"]) == (1, 3)
