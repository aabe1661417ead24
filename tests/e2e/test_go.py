"""Go over GTP, and through the commands that every game has."""

import json

import pytest
from engine_process import Engine, run


def gtp(*commands):
    done = run(stdin="".join(f"{command}\n" for command in commands))
    assert done.returncode == 0
    *replies, rest = done.stdout.split("\n\n")
    assert rest == ""
    return replies


def stones(board):
    return sum(row[2:].count("X") + row[2:].count("O") for row in board.splitlines()[1:-1])


def test_replies_are_those_that_front_ends_know():
    dialogue = [
        ("protocol_version", "= 2"),
        ("1 name", "=1 Foxhound"),
        ("version", "= " + run("--version").stdout.split()[1]),
        ("known_command play", "= true"),
        ("known_command absent", "= false"),
        ("absent", "? unknown command"),
        ("boardsize 99", "? unacceptable size"),
        ("boardsize 9", "= "),
        ("undo", "? cannot undo"),
        ("play b C3", "= "),
        ("play w c3", "? illegal move"),
        ("play w I3", "? invalid color or coordinate"),
        ("play w pass", "= "),
        ("undo", "= "),
        ("quit", "= "),
    ]
    assert gtp(*(command for command, _ in dialogue)) == [reply for _, reply in dialogue]


def test_every_listed_command_survives_bad_arguments():
    names = [name for name in gtp("list_commands")[0][2:].split() if name != "quit"]
    assert {"genmove", "undo", "time_left", "loadsgf", "final_score"} <= set(names)
    words = ["", "x", "-1 -1 -1", "99999999999999999999 1 1", "\x01 # remark"]
    commands = [f"7 {name} {word}" for name in names for word in words]
    replies = gtp("boardsize 3", *commands)[1:]
    assert [reply[:3] for reply in replies if reply[:3] not in ("=7 ", "?7 ")] == []
    assert len(replies) == len(commands)


def test_handicaps():
    assert gtp("boardsize 19", "fixed_handicap 5", "fixed_handicap 2", "undo") == [
        "= ",
        "= D4 Q4 K10 D16 Q16",
        "? board not empty",
        "? cannot undo",
    ]
    assert gtp("boardsize 8", "fixed_handicap 5", "set_free_handicap a1 a1")[1:] == [
        "? invalid number of stones",
        "? bad vertex list",
    ]
    assert len(gtp("boardsize 9", "place_free_handicap 12")[1].split()) == 1 + 9


def walls(black, white):
    return [f"play {c} {x}{y}" for c, x in (("b", black), ("w", white)) for y in range(1, 8)]


def test_it_counts_without_dead_stones_and_passes_once_it_has_won():
    commands = ["boardsize 7", "komi 0.5", *walls("D", "E"), "play w A1", "play w pass"]
    replies = gtp(*commands, "final_status_list dead", "final_score", "genmove b")
    assert replies[-3:] == ["= A1", "= B+6.5", "= pass"]


def test_kgs_clocks_are_taken_and_a_move_follows():
    clocks = ["none", "absolute 60", "canadian 0 5 25", "byoyomi 0 1 3", "byoyomi 5", "fischer 1 1"]
    replies = gtp(
        "boardsize 3", *(f"kgs-time_settings {c}" for c in clocks), "time_left b 0 3", "genmove b"
    )
    assert [reply[0] for reply in replies] == list("=====??==")


def test_lz_analyze_reports_until_the_next_command():
    with Engine() as engine:
        engine.send("boardsize 9", "play b E5", "7 lz-analyze w interval 5")
        engine.until("=7")
        engine.until("info move")
        engine.send("8 name")
        *_, last, blank, _ = engine.until("=8 Foxhound")
    moves = [part.split() for part in last.split("info ")[1:]]
    assert (blank, [int(move[11]) for move in moves]) == ("", list(range(len(moves))))
    for move in moves:
        assert move[:14:2] == ["move", "visits", "winrate", "prior", "lcb", "order", "pv"]
        assert move[1] == move[13] != "E5"
        assert 0 <= int(move[9]) <= int(move[5]) <= 10_000
    visits = [int(move[3]) for move in moves]
    assert visits == sorted(visits, reverse=True)


def test_analyze_reads_sgf(tmp_path):
    (path := tmp_path / "GAME.SGF").write_text("(;SZ[9]KM[0.5];B[ee];W[cc](;B[];W[gg])(;B[aa]))")
    done = run("analyze", path, "--nodes", "8", "--device", "cpu")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["ply"], row["position"], row["played"]) for row in rows] == [
        (1, "", "E5"),
        (2, "E5", "C7"),
        (3, "E5 C7", "pass"),
        (4, "E5 C7 pass", "G3"),
    ]
    assert "--game go19" in run("analyze", "-", "--nodes", "8", stdin=path.read_text()).stderr


def test_it_resigns_a_lost_game_unless_cleaning_up():
    fill = [f"play w {x}{y}" for x in "BCDE" for y in (1, 3, 5)] + ["play w D2", "play w D4"]
    commands = ["boardsize 5", "time_settings 0 1 1", *fill, "play w B2", "play w B4"]
    usual, cleaning = gtp(*commands, "genmove b", "kgs-genmove_cleanup b")[-2:]
    assert usual == "= resign"
    assert cleaning.startswith("= ")
    assert cleaning != usual


def test_loadsgf_follows_the_main_line(tmp_path):
    path = tmp_path / "GAME.SGF"
    path.write_text(
        "Saved (by hand)\r\n(;GM[1]SZ[9]KM[0.5]C[a \\] ;B[aa\\] ) b]AB[cc:dc]\r\n[gg]"
        ";W[ee](;B[]AddWhite[ab];W[tt];B[ii])(;B[aa]))"
    )
    replies = gtp(f"loadsgf {path}", "showboard", f"loadsgf {path} 2", "showboard", "undo")
    assert replies[::2] == ["= white", "= black", "= "]
    assert [stones(board) for board in replies[1::2]] == [6, 5]
    assert " 7 . . X X . . . . ." in replies[1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(;SZ[9];B[ee];W[ee])", "move 2"),
        ("(;SZ[25])", "2 to 19"),
        ("(;SZ[9];B[ee]", "cut short"),
        ("(;GM[2])", "not Go"),
        ("(;SZ[2]AB[aa:bb])", "no liberty"),
        ("(;SZ[9];B[zz])", "not on the board"),
        ("(" * 100_000, "no SGF game"),
    ],
    ids=range(7),
)
def test_a_bad_record_is_refused_and_the_game_stays(tmp_path, text, reason):
    (path := tmp_path / "bad.sgf").write_text(text)
    _, refusal, board = gtp("play b Q16", f"loadsgf {path}", "showboard")
    assert refusal.startswith("? cannot load file")
    assert reason in refusal
    assert stones(board) == 1


def test_analysis_does_not_depend_on_the_threads():
    flags = ["analyze", "-", "--game", "go9", "--nodes", "100", "--device", "cpu"]
    one, two = (run(*flags, "--threads", n, stdin="E5 C3\nstartpos\n").stdout for n in "12")
    assert one == two
    assert [json.loads(line)["nodes"] for line in one.splitlines()] == [100, 100]


def test_more_playouts_win_a_match():
    players = ["--first", "nodes=200", "--second", "nodes=2"]
    done = run("match", "--game", "go9", "--device", "cpu", *players, "--games", "4", "--json")
    assert json.loads(done.stdout)["score"] > 0.5
