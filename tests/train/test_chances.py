import pytest
import torch

from tools.train import dataset
from tools.train.chances import fit_chances


def test_the_fit_recovers_the_curve_that_made_the_results(tmp_path):
    count = 100_000
    torch.manual_seed(1)
    scores, men = torch.randint(-400, 401, (count,)), torch.randint(2, 33, (count,))
    even_score, width = 240 - 4 * (men - 2), 50 + (men - 2)
    luck = torch.rand(count)
    wins = luck < torch.sigmoid((scores - even_score) / width)
    losses = 1 - luck < torch.sigmoid((-scores - even_score) / width)
    records = torch.zeros((count, 4), dtype=torch.int64)
    records[:, 3] = scores & 0xFFFF | (1 + wins.long() - losses.long()) << 16 | men << 24
    path = tmp_path / "records"
    header = dataset.HEADER.pack(dataset.MAGIC, dataset.VERSION, count)
    path.write_bytes(header + records.numpy().tobytes())

    report = fit_chances([path])
    assert report.even_score == pytest.approx([240, 200, 160, 120], abs=8)
    assert report.width == pytest.approx([50, 60, 70, 80], abs=5)
