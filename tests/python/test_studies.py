"""The PyTorch studies, on small made-up data."""

import gzip
import statistics
import sys
from datetime import date

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from benchmark.layers.peers import installed  # noqa: E402
from studies import _contest, _keypoints, matching, portfolio  # noqa: E402

TICKERS = ["CALM", "WILD", *portfolio.PREFERRED]
DAYS = np.busday_offset("2018-01-01", np.arange(1044))


def prices():
    """CALM has by far the best Sharpe ratio."""
    noise = np.random.default_rng(0).normal(size=(len(DAYS), len(TICKERS)))
    closes = np.cumprod(1 + noise * [0.002, 0.05, *[0.02] * 6] + [0.004, *[0] * 7], axis=0)
    rows = (",".join(map(str, [day, *row])) for day, row in zip(DAYS, closes, strict=True))
    return [",".join(["date", *TICKERS]), *rows]


def keypoints(images=10, classes=1):
    """Each image shows its class's 14 points without distortion, at x + 1000 * its number."""
    rng, lines = np.random.default_rng(0), ["class,image,keypoint_label,x,y"]
    for k in range(classes):
        shape = rng.uniform(0, 100, (14, 2))
        for j in range(k * images, (k + 1) * images):
            lines += [f"c{k},i{j},{i},{x + 1000 * j},{y}" for i, (x, y) in enumerate(shape)]
    return lines


def saved(folder, lines):
    (folder / "made.csv").write_text("\n".join(lines))
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a study without its peers, and gives the output and the table's rows by name."""

    def run(study, *arguments):
        for peer in "linsat", "cvxpylayers":
            monkeypatch.setitem(sys.modules, f"benchmark.layers.peers.{peer}", None)
        monkeypatch.setattr(sys, "argv", ["study", "--seeds=2", "--epochs=1", *map(str, arguments)])
        study.main()
        output = capsys.readouterr().out
        rows = [line[2:-2].split(" | ") for line in output.splitlines() if line.startswith("|")]
        return output, {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[2:]}

    return run


def mean(cell):
    return float(cell.split()[0])


def test_portfolio_learns_within_its_constraints(tmp_path, run):
    output, table = run(portfolio, saved(tmp_path, prices()))
    assert "LinSATNet is not installed" in output and "cvxpylayers is not installed" in output
    even, free, *ours = table.values()
    assert [row["Layer"] for row in ours] == ["BLC", "GLC"]
    assert mean(free["Worst violation"]) > 0.1
    for row in ours:
        assert mean(row["Worst violation"]) < 1e-4
        assert mean(row["Sharpe ratio"]) > mean(even["Sharpe ratio"]) + 0.5


def test_matching_finds_undistorted_points(tmp_path, run, monkeypatch):
    monkeypatch.setattr(matching, "TRAINING_PAIRS", 16)
    monkeypatch.setattr(matching, "HELD_OUT_PAIRS", 8)
    (tmp_path / "pairs.csv").write_text("\n".join(keypoints(images=2, classes=5)))
    output, table = run(matching, saved(tmp_path, keypoints()))
    assert "LinSATNet is not installed" in output
    assert mean(table["Sinkhorn, 10 steps"]["Worst violation"]) == 5  # it matches all 15
    assert mean(table["BLC"]["Worst violation"]) < 2e-4
    made, pairs, both = (mean(table["BLC"][name]) for name in ("F1, made", "F1, pairs", "Mean"))
    assert min(made, pairs) > 0.6 and both == pytest.approx((made + pairs) / 2, abs=2e-3)


def test_constrained_layers_that_are_installed_agree_on_the_constraints():
    task = portfolio.constraints(TICKERS)
    y = torch.tensor([[2.0, 1, 0, 0, 0, 0, 0, 0]])
    methods = portfolio.methods(task, [*filter(installed, ["linsat", "cvxpylayers"])])
    answers = {method.name: method.layer(y).numpy() for method in methods}
    for name in answers.keys() & {"BLC", "LinSAT, 100 steps"}:
        assert task.violation(answers[name]) < 2e-3
    for name in answers.keys() & {"GLC", "cvxpylayers"}:
        assert np.allclose(answers[name], [0.5, 0, *[1 / 12] * 6], atol=1e-5)


def test_windows_stay_in_their_period_and_follow_their_history():
    days = DAYS.tolist()
    market = portfolio.Market(["A"], days, torch.arange(len(days))[:, None])
    past, future = market.samples(*portfolio.TEST)
    assert (days[future.min()], days[future.max()]) == (date(2021, 3, 1), date(2021, 12, 30))
    assert (torch.cat([past, future], -1).diff() == 1).all()
    assert portfolio.TUNING[1] < portfolio.VALIDATION[0]
    assert max(portfolio.TRAINING[1], portfolio.VALIDATION[1]) < portfolio.TEST[0]


def test_sharpe_ratio():
    returns = torch.tensor([[[0.02, 0, 0.04], [0, -0.02, 0.02]]])
    daily = [0.015, -0.005, 0.035]
    expected = statistics.mean(daily) / statistics.stdev(daily) * 252**0.5
    found = portfolio.sharpe_ratio(torch.tensor([[0.75, 0.25]]), returns)
    assert found.item() == pytest.approx(expected)


def test_f1_keeps_the_highest_matches_of_the_best_assignment():
    x = torch.diag(torch.arange(15.0, 0, -1))
    x[0, 1] = 16  # the largest entry, but in no best assignment
    truth = torch.diag((torch.arange(15) >= 3) & (torch.arange(15) < 13)).float()
    assert matching.f1_score(x.view(1, -1), truth.view(1, -1)).item() == pytest.approx(0.7)


@pytest.mark.parametrize(("images", "classes"), [(10, 2), (2, 5)])
def test_folds_share_no_image_and_targets_mark_the_true_pairs(tmp_path, images, classes):
    folds = _keypoints.read_collections(saved(tmp_path, keypoints(images, classes)))["made"]
    seen = [{im.labelled[0] for pair in pairs for im in pair} for pairs in folds.values()]
    assert sum(map(len, seen)) == len(set.union(*seen)) == images * classes
    samples = _keypoints.draw([folds["test"]], 4, np.random.default_rng(0))
    for points, truth in zip(*samples, strict=True):
        left, right = truth.view(15, 15).nonzero().T
        assert len(left) == 10 and not torch.equal(left, right)
        shapes = [torch.pdist(side) for side in (points[0, left], points[1, right])]
        assert torch.allclose(*(shape / shape.max() for shape in shapes), atol=1e-5)


def test_a_layer_is_charged_for_both_its_passes_and_nothing_else(monkeypatch):
    clock = [0]
    monkeypatch.setattr(_contest, "process_time", lambda: clock[0])

    def costing(seconds):
        def tick(_=None):
            clock[0] += seconds

        def layer(y):
            tick()
            inner = y * 2
            inner.register_hook(tick)
            return inner * 2

        return layer

    timed, other = _contest.TimedLayer(costing(1), 1), costing(100)
    trunk = other(torch.ones(2, requires_grad=True))
    (other(trunk) + other(timed(trunk)) + other(trunk)).sum().backward()
    assert (timed.seconds, clock[0]) == (2, 802)


def test_prices_as_a_spreadsheet_saves_them(tmp_path):
    heading, *rows = prices()[:9]
    text = "\r\n".join([heading.replace(",", ", "), *reversed(rows), ",,", ""])
    (tmp_path / "other.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    clean = portfolio.read_market(saved(tmp_path, [heading, *rows]))
    other = portfolio.read_market(tmp_path / "other.gz")
    assert clean[:2] == other[:2] and torch.equal(clean.returns, other.returns)


@pytest.mark.parametrize(
    ("study", "lines", "message"),
    [
        (portfolio, None, "holds no .csv"),
        (portfolio, ["date,AAPL"], "lacks MSFT, AMZN"),
        (portfolio, prices()[:300], "need 120 days within 2019-01-01"),
        (portfolio, [*prices()[:2], prices()[1]], "line 3: 2018-01-01 comes twice"),
        (portfolio, [prices()[0], "1/2/2018" + ",1" * 8], "not YYYY-MM-DD"),
        (portfolio, [prices()[0], "2018-01-02,0" + ",1" * 7], "CALM is '0', not a number above"),
        (portfolio, [prices()[0], "2018-01-02,1"], "line 2 has 2 cells"),
        (matching, [keypoints()[0], "c,i,0,nan,1"], "x is 'nan', not a number"),
        (matching, [*keypoints()[:2], keypoints()[1]], "has the label 0 twice"),
        (matching, keypoints(images=9), "has no test pair"),
    ],
)
def test_bad_data_is_named(tmp_path, run, capsys, study, lines, message):
    with pytest.raises(SystemExit, match="2"):
        run(study, saved(tmp_path, lines) if lines else tmp_path)
    assert message in capsys.readouterr().err
