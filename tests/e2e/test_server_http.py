"""The server's HTTP routes, its WebSocket, and who may use them."""

import gzip
import json
import random
import socket

import chess
import pytest
from engine_process import PATIENCE, checked_best_move, field, run
from server_process import Server, wait_for
from syzygy_tables import TABLES, require_tables
from test_review import SCHOLAR
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

BATCH = f'{chess.STARTING_FEN}\n<b>"nonsense\n6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\n'


@pytest.fixture(scope="module")
def server():
    with Server("--allow-host", "games.test", "--allow-origin", "https://club.test") as started:
        yield started


def websocket(server, query="", **options):
    return connect(f"ws://127.0.0.1:{server.port}/ws{query}", proxy=None, **options)


def test_a_websocket_speaks_the_protocol(server):
    with websocket(server) as client:
        client.send("position startpos\ngo nodes 500")
        checked_best_move([client.recv(PATIENCE), client.recv(PATIENCE)], chess.Board())
        client.send(["isr", "eady"])
        assert client.recv(PATIENCE) == "readyok"
        client.send("x" * 70_000)
        assert "longer than 64 KiB" in client.recv(PATIENCE)


@pytest.mark.parametrize("limits", ["nodes=2000", "depth=5&format=csv", "nodes=30000&lines=2"])
@pytest.mark.parametrize("body", [BATCH, '[Event "?"]\n\n1. e4 e5 2. Nf3 *\n'], ids=["fen", "pgn"])
def test_analyze_streams_what_the_command_prints(server, limits, body):
    flags = ("--" + limits.replace("&", " --").replace("=", " ")).split()
    expected = run("analyze", "-", *flags, stdin=body).stdout
    assert server.request(f"/analyze?{limits}", body) == (200, expected)


def test_games_come_back_annotated_and_reviewed(server):
    flags = ["-", "--nodes", "300", "--device", "cpu"]
    pgn = run("analyze", *flags, "--format", "pgn", stdin=SCHOLAR).stdout
    assert "Nf6 $4" in pgn
    assert server.request("/analyze?nodes=300&format=pgn", SCHOLAR) == (200, pgn)
    review = json.loads(run("review", *flags, stdin=SCHOLAR).stdout)
    assert json.loads(server.request("/review?nodes=300", SCHOLAR)[1]) == {**review, "pgn": pgn}


def test_tables_serve_moves_and_analyses():
    require_tables()
    drawn = "7k/8/8/7P/8/8/8/K7 w - - 0 1"
    won = "8/8/8/4k3/8/8/8/1R2K3 w - - 0 1"
    with Server("--syzygy", TABLES) as server:
        rows = server.request("/analyze?nodes=50", f"{drawn}\n{won}")[1].splitlines()
        scores = [json.loads(row)["score"]["cp"] for row in rows]
        assert (scores[0], scores[1] > 10_000) == (0, True)
        lines = server.connect().search(f"position fen {won}", "go nodes 50")
        assert int(field(lines[-2], "cp")) > 10_000


def test_a_websocket_opens_behind_large_cookies(server):
    with websocket(server, additional_headers={"Cookie": "a=" + "x" * 20_000}) as client:
        client.send("isready")
        assert client.recv(PATIENCE) == "readyok"


def test_a_first_line_may_end_with_the_input(server):
    client = server.connect()
    client.socket.sendall(b"go depth 1")
    client.socket.shutdown(socket.SHUT_WR)
    assert client.rest()[-1].startswith("bestmove")
    wait_for(lambda: server.metric("foxhound_connections") == 1)


@pytest.mark.parametrize(("width", "when"), [(1_000_000, 0), (262_000, 32)])
def test_a_pattern_that_outgrows_the_limit_is_refused(server, width, when):
    status, text = server.request("/life?generations=1024", f"x = {width}, y = 1\n{width}o!")
    assert (status, f"after {when} generations" in text) == (400, True)


def test_a_large_batch_comes_back_whole_and_in_order(server):
    numbers = random.Random(1)
    positions = ["".join(numbers.choices("1234567", k=6)) for _ in range(20_000)]
    status, text = server.request("/analyze?game=connect4&nodes=1", "\n".join(positions))
    assert (status, [json.loads(line)["position"] for line in text.splitlines()]) == (
        200,
        positions,
    )


def test_posts_are_limited_and_end_with_their_clients(server):
    head = "POST /analyze?depth=60 HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    head += f"Content-Length: {len(BATCH)}\r\n\r\n"
    clients = [server.connect() for _ in range(8)]
    for client in clients:
        client.socket.sendall(head.encode())
        client.until("HTTP/1.1 100")
        client.socket.sendall(BATCH.encode())
    assert server.request("/analyze?nodes=1", BATCH)[0] == 429
    for client in clients:
        client.close()
    wait_for(lambda: server.metric("foxhound_connections") == 1)
    assert server.request("/analyze?nodes=1", BATCH)[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/analyze", BATCH, 400, "?nodes=N"),
        ("/analyze?nodes=0", BATCH, 400, "'0'"),
        ("/analyze?nodes=1&nodes=2", BATCH, 400, "more than once"),
        ("/analyze?nodes=1&eval-file=x", BATCH, 400, "'eval-file'"),
        ("/analyze?nodes=1&game=%zz", BATCH, 400, "not a URL"),
        ("/analyze?nodes=1&game=draughts", BATCH, 400, "'draughts'"),
        ("/analyze?nodes=1", "", 400, "no position"),
        ("/analyze?nodes=1", gzip.compress(BATCH.encode()), 415, "compressed"),
        ("/analyze?nodes=1", "x" * ((16 << 20) + 1), 413, "16 MiB"),
        ("/analyze", None, 405, "POST"),
        ("/healthz", "", 405, "GET"),
        ("/ws", None, 400, "WebSocket"),
        ("/../LICENSE", None, 404, "LICENSE"),
        ("/" + "x" * 70_000, None, 431, "64 KiB"),
        ("/life", "o9000$9000bo!", 400, "cells"),
        ("/life?generations=2000", "3o!", 400, "1024"),
        ("/life?backend=gpu", "3o!", 400, "no GPU"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_told_why(server, path, body, status, cause):
    answer = server.request(path, body)
    assert answer[0] == status
    assert cause in json.loads(answer[1])["error"]


@pytest.mark.parametrize("backend", ["thread", "threads"])
def test_life_runs_on_each_back_end(server, backend):
    answer = json.loads(server.request(f"/life?generations=500&backend={backend}", "b2o$2o$bo!")[1])
    printed = run("life", "-", "--generations", "500", "--output", "-", stdin="b2o$2o$bo!").stdout
    assert printed == f"{answer['rle']}population {answer['population']}\n"


def test_health_and_metrics(server):
    assert server.request("/healthz") == (200, "ok\n")
    names = ["foxhound_search_seconds_count", 'foxhound_nodes_total{device="cpu"}']
    before = [server.metric(name) for name in names]
    client = server.connect()
    client.search("go nodes 700")
    assert [server.metric(name) for name in names] == [before[0] + 1, before[1] + 700]
    client.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:8080"}, 200),
        ({"Host": "games.test", "Origin": "https://games.test"}, 200),
        ({"Origin": "https://club.test"}, 200),
        ({"Host": "rebound.test"}, 403),
        ({"Host": "127.0.0.1.rebound.test"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    assert server.request("/", **headers)[0] == status
    assert server.request("/analyze?nodes=1", BATCH, **headers)[0] == status


def test_another_site_gets_no_websocket(server):
    with pytest.raises(InvalidStatus, match="403"):
        websocket(server, origin="https://other.test")


def test_a_token_guards_every_way_in():
    with Server(env={"FOXHOUND_TOKEN": "se+cret"}) as server:
        for wrong in ["", "?token=se", "?token=se%2Bcretse%2Bcret"]:
            assert server.request(f"/metrics{wrong}")[0] == 401
            assert server.request(f"/life{wrong}", "3o!")[0] == 401
            with pytest.raises(InvalidStatus, match="401"):
                websocket(server, wrong)
        assert server.request("/metrics", Authorization="Bearer se+cret")[0] == 200
        assert server.request("/healthz")[0] == 200
        with websocket(server, "?token=se%2Bcret") as client:
            client.send("isready")
            assert client.recv(PATIENCE) == "readyok"
        for first in ["isready", "auth", "auth wrong"]:
            client = server.connect()
            client.send(first, "isready")
            [line] = client.rest()
            assert "auth TOKEN" in line
        assert server.connect().ask("auth se+cret") == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--host", "0.0.0.0"], "needs --token"),
        (["--host", "nowhere"], "not an IP address"),
        (["--token", ""], "one word"),
    ],
)
def test_an_unsafe_start_is_refused(flags, cause):
    done = run("serve", "--port", "0", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_port_in_use_is_named(server):
    done = run("serve", "--port", str(server.port))
    assert done.returncode == 2
    assert f"port {server.port}" in done.stderr
