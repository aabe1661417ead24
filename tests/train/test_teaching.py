import json

import chess
import pytest
import torch

from tools.train import cli, net_file
from tools.train.attacks import attack_planes
from tools.train.boards import NO_MAN, OWN_KING, boards_of, men_in, with_boards, with_scores
from tools.train.features import Decoder, signed_field
from tools.train.lessons import DECIDED_SCORE, corrections
from tools.train.muon import ADAM_SIZE, orthogonalised
from tools.train.net import Shape, random_net
from tools.train.strays import strayed
from tools.train.teacher import Teacher


@pytest.fixture
def records(exported):
    torch.manual_seed(1)
    return torch.frombuffer(bytearray(exported[0].read_bytes()[32:]), dtype=torch.int64).view(-1, 4)


@pytest.fixture(autouse=True)
def small_teacher(monkeypatch):
    for name, size in (("CHANNELS", 12), ("LAYERS", 2), ("HEAD_UNITS", 8)):
        monkeypatch.setattr(f"tools.train.teacher.{name}", size)


def material(records):
    values = torch.tensor([1, -1, 3, -3, 3, -3, 5, -5, 9, -9, 0, 0, 0, 0, 0])
    return values[boards_of(records).long()].sum(1).float()


def test_boards_pack_into_the_records_that_they_came_from(records):
    assert torch.equal(with_boards(records, boards_of(records)), records)


def test_a_given_score_is_the_only_label(records):
    scores = torch.randint(-900, 900, (len(records),)).float()
    labelled = with_scores(records, scores)
    assert torch.equal(signed_field(labelled[:, 3], 0).float(), scores)
    batch = Decoder(random_net(Shape()), 0.5, 0.5)(labelled)
    assert torch.allclose(batch.targets, torch.sigmoid(scores / 200))
    assert torch.equal(batch.inputs, Decoder(random_net(Shape()), 0)(records).inputs)


def test_attack_planes_agree_with_python_chess(exported):
    for fen, _, _ in exported[1][::50]:
        board = chess.Board(fen)
        kinds = [(kind, colour) for kind in chess.PIECE_TYPES for colour in chess.COLORS]
        men = [(board.pieces_mask(*kind) ^ 1 << 63) - (1 << 63) for kind in kinds]
        planes = [plane % (1 << 64) for plane in attack_planes(torch.tensor(men)).view(-1).tolist()]
        for kind, plane in zip(kinds, planes, strict=False):
            assert set(chess.SquareSet(plane)) == {
                target for man in board.pieces(*kind) for target in board.attacks(man)
            }
        for colour, twice, ahead in zip(chess.COLORS, planes[12:14], planes[14:], strict=True):
            for square in chess.SQUARES:
                attackers = board.attackers(colour, square)
                # Two knights may count as one.
                if len(attackers & board.pieces(chess.KNIGHT, colour)) < 2:
                    assert bool(twice >> square & 1) == (len(attackers) > 1)
                assert bool(ahead >> square & 1) == any(
                    abs(pawn % 8 - square % 8) <= 1
                    and (pawn // 8 < square // 8 if colour else pawn // 8 > square // 8)
                    for pawn in board.pieces(chess.PAWN, colour)
                )


def test_a_stray_move_takes_one_man_to_an_empty_square_or_an_enemy(records):
    strays = strayed(records, 1)
    before, after = boards_of(records), boards_of(strays)
    assert torch.equal(men_in(strays), (after != NO_MAN).sum(1))
    moved = (before != after).any(1)
    assert moved.float().mean() > 0.7
    before, after = before[moved], after[moved]
    left, entered = (before != after) & (after == NO_MAN), (before != after) & (after != NO_MAN)
    assert (left.sum(1) == 1).all() and (entered.sum(1) == 1).all()
    movers, victims = before[left], before[entered]
    assert torch.equal(movers, after[entered]) and (movers < OWN_KING).all()
    assert ((victims == NO_MAN) | (victims < OWN_KING) & (victims % 2 != movers % 2)).all()
    assert (victims != NO_MAN).any()
    assert (after[:, :8] > 1).all() and (after[:, 56:] > 1).all()


@pytest.mark.parametrize("shape", [(3, 40, 16), (16, 40)])
def test_muons_step_keeps_a_gradients_directions_and_levels_their_sizes(shape):
    torch.manual_seed(1)
    gradient = torch.randn(shape) * 1e-6
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    sizes = left.mT @ orthogonalised(gradient) @ right.mT / (ADAM_SIZE * 40**0.5)
    assert torch.allclose(sizes, torch.eye(16), atol=0.35)


def test_corrections_move_towards_the_teacher_but_keep_the_scale_and_decided_scores():
    torch.manual_seed(1)
    own, news, men = torch.randn(3000) * 60, torch.randn(3000) * 10, torch.randint(3, 6, (3000,))
    assert corrections(own, own * men, men).abs().max() < 0.1
    changes = corrections(own, own + news, men)
    assert torch.corrcoef(torch.stack([changes, news]))[0, 1] > 0.95
    own[0] = 2 * DECIDED_SCORE
    assert corrections(own, -own, men)[0].abs() < 0.1


def test_the_teacher_learns_what_holds_in_other_games(records):
    learnt, unseen = records[:-2000], records[-2000::8]
    teacher = Teacher(records.device, 16)
    teacher.learn(learnt, material(learnt) / 8, 16 * 150 / len(learnt), 0.005)
    outputs = teacher.outputs(unseen).detach()
    assert torch.corrcoef(torch.stack([outputs, material(unseen)]))[0, 1] > 0.8


def test_fit_takes_lessons_from_a_teacher(exported, records, tmp_path, capsys):
    few, start, output = tmp_path / "few", tmp_path / "start.nnue", tmp_path / "taught.nnue"
    contents = exported[0].read_bytes()
    few.write_bytes(contents[:16] + (400).to_bytes(8, "little") + contents[24 : 32 + 400 * 32])
    start.write_bytes(net_file.encode(random_net(Shape(128, 2, True, 2))))
    arguments = ["fit", str(few), f"--output={output}", "--teacher-epochs=2", "--device=cpu"]
    assert cli.main(arguments) == 2
    assert "--start" in capsys.readouterr().err
    assert cli.main([*arguments, f"--start={start}", "--batch-size=16", "--epochs=1"]) == 0
    printed = capsys.readouterr()
    assert "teacher 100%" in printed.err
    assert json.loads(printed.out)["positions"] == 396
    assert not torch.equal(net_file.load(output).values, net_file.load(start).values)
