import json
import math
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import chess
import pytest
import torch
from reference_net import ReferenceNet, features

from tools.train import cli, dataset, net_file
from tools.train.features import Decoder
from tools.train.fit import mean_loss
from tools.train.gradient import backward, forward, gradient_scale
from tools.train.net import KING_LAYOUTS, Net, Shape, grown
from tools.train.stepper import Stepper

CPU = torch.device("cpu")
SHAPES = [Shape(128, 1, False), Shape(256, 8, True, 4)]


@pytest.fixture
def sample(exported):
    """Some records, with their lines of the text export."""
    path, lines = exported
    records = torch.frombuffer(bytearray(path.read_bytes()[32:]), dtype=torch.int64).view(-1, 4)
    assert len(records) == len(lines)
    step = len(lines) // 100
    return records[::step].contiguous(), lines[::step]


def busy_net(shape):
    """Has units at both limits, different buckets, and weights that the file holds exactly."""
    torch.manual_seed(1)
    net = Net(shape, scales=tuple(range(300, 396, 3)))
    for part, spread, one in (
        (net.feature_tables, 0.08, 255),
        (net.feature_bias, 0.3, 255),
        (net.output_weights[: shape.buckets], 0.1, 64),
        (net.output_bias[: shape.buckets], 0.2, 255 * 64),
    ):
        part.normal_(std=spread * one).round_().div_(one)
    return net


def evaluations(net, records):
    scales = torch.tensor(net.scales)[((records[:, 3] >> 24) & 0xFF) - 1]
    return scales * forward(net, Decoder(net, 0)(records)).outputs


def plain_outputs(net, fens):
    """From the FENs, one position at a time."""
    weights, outputs = net.feature_weights(), []
    for board in map(chess.Board, fens):
        halves = []
        for perspective in (0, 1) if board.turn == chess.WHITE else (1, 0):
            active, king = features(board, perspective, net.shape.mirrored)
            halves.append(weights[KING_LAYOUTS[net.shape.king_buckets][king], active].sum(0))
        hidden = (torch.stack(halves) + net.feature_bias).clamp(0, 1) ** 2
        bucket = (len(board.piece_map()) - 1) * net.shape.buckets // 32
        outputs.append(hidden.view(-1) @ net.output_weights[bucket] + net.output_bias[bucket])
    return torch.stack(outputs)


@pytest.mark.parametrize("shape", SHAPES)
def test_records_decode_to_the_positions_of_the_text_export(sample, shape):
    records, lines = sample
    net = busy_net(shape)
    batch = Decoder(net, 0.25)(records)
    expected = plain_outputs(net, [fen for fen, _, _ in lines])
    assert torch.allclose(forward(net, batch).outputs, expected, atol=1e-3)
    for row, (fen, score, result) in enumerate(lines):
        board = chess.Board(fen)
        assert not board.is_check()
        scale = net.scales[len(board.piece_map()) - 1]
        for_white = 0.75 * (1 + math.tanh(score / scale)) / 2 + 0.25 * result
        for_mover = for_white if board.turn == chess.WHITE else 1 - for_white
        assert float(batch.targets[row]) == pytest.approx(for_mover, abs=1e-5)


@pytest.mark.parametrize("limit", [1, 0.1])
@pytest.mark.parametrize("shape", SHAPES)
def test_steps_equal_autograd_with_adamw(sample, shape, limit):
    (records, lines), net = sample, busy_net(shape)
    # Even 255ths never sum to 1, where clamping has no one gradient.
    for part in (net.feature_tables, net.feature_bias):
        part.mul_(255 / 2).round_().mul_(2 / 255)
    decoder = Decoder(net, 0.3)
    batch = decoder(records)
    values = net.values.clone().requires_grad_()
    outputs = plain_outputs(Net(shape, values), [fen for fen, _, _ in lines])
    expected = (1 + outputs.tanh()) / 2
    loss = ((expected - batch.targets) ** 2).mean()
    (2 * torch.nn.functional.huber_loss(expected, batch.targets, delta=limit)).backward()

    gradient, own_loss = backward(net, batch, limit)
    assert float(own_loss) == pytest.approx(loss.item(), rel=1e-3)
    error = gradient / gradient_scale(len(records)) - values.grad
    assert error.norm() < 0.001 * values.grad.norm()

    torch.optim.AdamW([values], lr=0.001, weight_decay=0.02).step()
    Net(shape, values.detach()).feature_tables[1:].lerp_(net.feature_tables[1:], 0.9)
    Stepper(net, decoder, len(records), limit).step(records, torch.arange(len(records)), 0.001)
    steep = values.grad.abs() > 1e-5  # Elsewhere the place of epsilon matters.
    assert torch.isclose(net.values[steep], values[steep], atol=1e-4).float().mean() > 0.995


@pytest.mark.parametrize("shape", SHAPES)
def test_the_engine_equals_the_integer_reference_and_is_near_the_floats(
    foxhound, sample, shape, tmp_path
):
    records, lines = sample
    net, path = busy_net(shape), tmp_path / "a net.nnue"
    path.write_bytes(net_file.encode(net))
    reference = ReferenceNet(path.read_bytes())
    expected = [reference.evaluate(fen) for fen, _, _ in lines]

    commands = "".join(f"position fen {fen}\neval\n" for fen, _, _ in lines)
    output = foxhound(text=f"uci\nsetoption name EvalFile value {path}\n{commands}")
    assert [int(score) for score in re.findall(r"(?m)^Evaluation: (\S+)", output)] == expected
    assert (evaluations(net_file.load(path), records) - torch.tensor(expected)).abs().max() < 1.1


def test_a_policy_is_passed_on_whole(foxhound, tmp_path):
    plain, taught = tmp_path / "plain", tmp_path / "taught"
    plain.write_bytes(net_file.encode(busy_net(Shape(128, 2, True))))
    foxhound("selfplay", "policy", "--games=1", f"--eval-file={plain}", f"--output={taught}")
    net = net_file.load(taught)
    assert net_file.encode(net) == taught.read_bytes()
    larger = net_file.encode(grown(net, Shape(256, 8, True)))
    assert larger.endswith(taught.read_bytes()[-net_file.POLICY_BYTES :])


def test_growing_keeps_the_evaluation(sample):
    records, lines = sample
    old = busy_net(Shape(128, 2, False))
    before = evaluations(old, records)
    assert torch.allclose(evaluations(grown(old, Shape(384, 8)), records), before, atol=0.01)
    boards = [chess.Board(fen) for fen, _, _ in lines]
    kingside = [all(board.king(colour) % 8 >= 4 for colour in chess.COLORS) for board in boards]
    mirrored = evaluations(grown(old, Shape(128, 2, True)), records)
    assert any(kingside)
    assert torch.allclose(mirrored[kingside], before[kingside], atol=0.01)
    old = busy_net(Shape(128, 2, True, 4))
    divided = grown(old, Shape(256, 4, True, 16))
    assert torch.allclose(evaluations(divided, records), evaluations(old, records), atol=0.01)


def test_each_record_is_held_out_or_seen_once_an_epoch(exported, monkeypatch):
    path, lines = exported
    data = dataset.load([path, path], CPU)
    assert len(data.validation) == 2 * (len(lines) // 100)
    stored = torch.frombuffer(bytearray(path.read_bytes()[32:]), dtype=torch.int64)
    assert data.training.sum() + data.validation.sum() == 2 * stored.sum()
    monkeypatch.setattr(dataset, "MOST_SHUFFLED_AT_ONCE", 40)
    rows = torch.cat(list(islice(dataset.shuffled_batches(120, 10, CPU), 12))).tolist()
    assert rows != sorted(rows) == list(range(120))


def test_bad_files_are_refused_by_name(exported, tmp_path, capsys):
    data, net = exported[0].read_bytes(), net_file.encode(busy_net(SHAPES[0]))
    bad, output = tmp_path / "bad", tmp_path / "out.nnue"
    cases = [(contents, []) for contents in (b"", net, data[:-32], data[:-32] + b"\xff" * 32)]
    for contents in (data, net[:-1], net[:-1] + b"\x55", net[:8] + b"\3" + net[9:]):
        cases.append((contents, [str(exported[0]), "--start"]))
    for contents, arguments in cases:
        bad.write_bytes(contents)
        assert cli.main(["fit", *arguments, str(bad), f"--output={output}", "--device=cpu"]) == 2
        assert str(bad) in capsys.readouterr().err
    assert not output.exists()


def test_the_loop_learns_and_resumes(binary, tmp_path):
    def loop(*flags):
        command = [sys.executable, Path(cli.__file__).parent, "loop", tmp_path, "--engine", binary]
        command += ["--start=none", "--games=60", "--nodes=50", "--epochs=5", "--batch-size=128"]
        command += ["--match-games=4", "--match-nodes=50", "--device=cpu", *flags]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    (first,) = loop()
    records = dataset.load([tmp_path / "generation-01.bin"], CPU).training
    net = net_file.load(tmp_path / "generation-01.nnue")
    decoder = Decoder(net, 0.3)
    assert mean_loss(net, records, decoder) < decoder(records).targets.var() / 2
    assert first["match"]["games"] == 4
    assert "Loss" in "".join(ElementTree.parse(tmp_path / "generation-01.svg").getroot().itertext())
    again, second = loop("--generations=2", "--hidden=256", "--buckets=2", "--epochs=1")
    assert again == first
    assert second["fit"]["positions"] > second["export"]["written"]
    assert net_file.load(tmp_path / "generation-02.nnue").shape == Shape(256, 2)


def test_the_stream_learns_and_goes_on_from_its_net_alone(binary, tmp_path):
    start, folder = tmp_path / "start.nnue", tmp_path / "a run"
    start.write_bytes(net_file.encode(busy_net(SHAPES[0])))

    def stream(*flags):
        command = [sys.executable, Path(cli.__file__).parent, "stream", folder, "--engine", binary]
        command += ["--minutes=0.01", "--play-seconds=4", "--nodes=20", "--batch-size=128"]
        command += ["--match-games=2", "--match-nodes=20", "--device=cpu", "--threads=1", *flags]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    (first,) = stream(f"--start={start}", "--mirrored", "--king-buckets=2", "--learning-rate=1")
    assert first["selfplay"]["positions"] >= first["fit"]["window"] > 0
    assert first["match"]["games"] == 2
    trained = net_file.load(folder / "generation-01.nnue")
    assert trained.shape == Shape(128, 1, True, 2)
    assert not torch.equal(trained.output_weights, net_file.load(start).output_weights)
    kept = folder / "generation-01.nnue" if first["kept"] else start
    assert (folder / "best.nnue").read_bytes() == kept.read_bytes()
    start.unlink()
    (tmp_path / "a book").write_text(chess.STARTING_FEN)
    (second,) = stream(f"--book={tmp_path / 'a book'}")
    assert second["generation"] == 2


def test_a_position_with_one_label_is_trained_on_that_one(foxhound, tmp_path):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    (tmp_path / "in").write_text(f"fen,score,result\n{fen},400,\n{fen},,0\n")
    foxhound("selfplay", "import", tmp_path / "in", "--output", tmp_path / "out")
    records = torch.frombuffer(bytearray((tmp_path / "out").read_bytes()[32:]), dtype=torch.int64)
    targets = Decoder(Net(Shape()), 0.3, 0.5)(records.view(-1, 4)).targets
    assert targets.tolist() == pytest.approx([(1 + math.tanh(1)) / 2, 0])


def test_a_net_replaces_no_input_and_no_file_of_another_kind(exported, tmp_path, capsys):
    net, notes, link = tmp_path / "a.nnue", tmp_path / "notes", tmp_path / "link"
    net.write_bytes(net_file.encode(busy_net(SHAPES[0])))
    notes.write_text("keep me")
    link.symlink_to(net)
    for output, cause in ((exported[0], "input"), (link, "input"), (notes, "another kind")):
        before = output.read_bytes()
        arguments = ["fit", str(exported[0]), f"--start={net}", f"--output={output}"]
        assert cli.main([*arguments, "--device=cpu"]) == 2
        assert cause in capsys.readouterr().err
        assert output.read_bytes() == before
