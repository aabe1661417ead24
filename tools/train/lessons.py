"""Has a teacher learn from the games, and label positions for the net in their place."""

from collections.abc import Callable

import torch
from torch import Tensor

from .boards import men_in, with_scores
from .features import Decoder
from .gradient import forward
from .net import MOST_MEN, Net
from .strays import strayed
from .teacher import Teacher

IMITATION_SHARE = 0.25  # Of the teacher's time, in which it learns what the net knows.
IMITATION_RATE = 0.005
LABEL_RATE = 0.003
TEACHER_SHARE = 0.55  # Of a lesson. The rest is the net's own score.
LARGEST_CORRECTION = 120
ORDINARY_SCORE = 200
DECIDED_SCORE = 380  # Past this, the games are too few to trust the teacher.
STRAY_MOVES = (1, 2, 4)
STRAY_SPACING = 5  # Each of those starts from one position in this many.
STRAY_FADING = 0.85  # Of a correction, with each move.


def _in_batches(function: Callable[[Tensor], Tensor], records: Tensor, size: int) -> Tensor:
    with torch.no_grad():
        return torch.cat([function(part) for part in records.split(size)])


def corrections(own: Tensor, teachers: Tensor, men: Tensor) -> Tensor:
    """What to add to the net's scores. They keep their size, which the search's margins suit."""
    is_ordinary = own.abs() < ORDINARY_SCORE

    def sizes(scores: Tensor) -> Tensor:
        least = torch.ones(MOST_MEN + 1, device=scores.device)
        return least.index_add(0, men, scores.abs() * is_ordinary)

    changes = teachers * (sizes(own) / sizes(teachers))[men] - own
    trust = torch.exp(-((own / DECIDED_SCORE) ** 4))
    return TEACHER_SHARE * trust * changes.clamp(-LARGEST_CORRECTION, LARGEST_CORRECTION)


def lessons(net: Net, decoder: Decoder, records: Tensor, epochs: float, batch_size: int) -> Tensor:
    """The records and strays from them, each with the score that the net should give."""
    scales = torch.tensor(net.scales, device=records.device)

    def own_scores(positions: Tensor) -> Tensor:
        outputs = _in_batches(
            lambda part: forward(net, decoder(part)).outputs, positions, batch_size
        )
        return outputs * scales[men_in(positions) - 1]

    own, men = own_scores(records), men_in(records)
    labels = _in_batches(lambda part: decoder(part).targets, records, batch_size).logit(1e-4) / 2
    teacher = Teacher(records.device, batch_size)
    teacher.learn(records, own / scales[men - 1], epochs * IMITATION_SHARE, IMITATION_RATE)
    teacher.learn(records, labels, epochs * (1 - IMITATION_SHARE), LABEL_RATE)
    teachers = _in_batches(teacher.outputs, records, teacher.batch_size) * scales[men - 1]
    changes = corrections(own, teachers, men)

    parts = [with_scores(records, own + changes)]
    # Games never show bad moves. Without these, the net would forget what those cost.
    for first, moves in enumerate(STRAY_MOVES):
        strays = strayed(records[first::STRAY_SPACING], moves)
        change = changes[first::STRAY_SPACING] * STRAY_FADING**moves
        parts.append(with_scores(strays, own_scores(strays) + change))
    return torch.cat(parts)
