"""From 120 days of prices, chooses weights for the best Sharpe ratio over the next 120.

The weights sum to 1, none is negative, and six named stocks make up at least half.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from benchmark.layers.peers import Layer
from benchmark.layers.task import Task
from glcnet.torch import BLCLayer, GLCLayer

from ._contest import Contest, Method, Network, Samples, run
from ._data import DataError, files, number, records

PREFERRED = ("AAPL", "MSFT", "AMZN", "TSLA", "GOOGL", "GOOG")
WINDOW, MONTH, YEAR = 120, 20, 252  # trading days
WIDTH = 16

# A sample belongs to the period that holds all the days that it invests in.
TUNING = date(2019, 1, 1), date(2020, 6, 30)
VALIDATION = date(2020, 7, 1), date(2021, 2, 28)
TRAINING = date(2019, 1, 1), date(2020, 12, 30)
TEST = date(2021, 3, 1), date(2021, 12, 30)


class Market(NamedTuple):
    tickers: list[str]
    days: list[date]
    returns: Tensor
    """(days, stocks), each from the close before."""

    def samples(self, first: date, last: date) -> Samples:
        """Each has the returns of a window and of the one after it, as (stocks, WINDOW)."""
        starts = [
            k
            for k in range(WINDOW, len(self.days) - WINDOW + 1)
            if first <= self.days[k] and self.days[k + WINDOW - 1] <= last
        ]
        if not starts:
            raise DataError(
                f"the prices need {WINDOW} days within {first} to {last}, after {WINDOW + 1} others"
            )
        windows, begin, end = self.returns.unfold(0, WINDOW, 1), starts[0], starts[-1] + 1
        return Samples(windows[begin - WINDOW : end - WINDOW], windows[begin:end])


def read_market(path: Path) -> Market:
    file, *others = files(path, "prices")
    if others:
        raise DataError(f"{file.parent} holds several tables: name one")
    closes: dict[date, list[float]] = {}
    for place, cells in records(file, ["date", *PREFERRED]):
        try:
            day = date.fromisoformat(text := cells.pop("date"))
        except ValueError:
            raise DataError(f"{place}: the date is '{text}', not YYYY-MM-DD") from None
        if day in closes:
            raise DataError(f"{place}: {day} comes twice")
        closes[day] = [number(place, cells, ticker, above=0) for ticker in cells]
    if not closes:
        raise DataError(f"{file} holds no prices")
    days = sorted(closes)
    prices = torch.tensor([closes[day] for day in days], dtype=torch.float64)
    return Market([*cells], days[1:], (prices[1:] / prices[:-1] - 1).float())


def sharpe_ratio(weights: Tensor, returns: Tensor) -> Tensor:
    """Annual, with the weights restored each day, no costs and a riskless rate of 0."""
    daily = torch.einsum("bs,bsd->bd", weights, returns)
    return daily.mean(1) / daily.std(1) * float(np.sqrt(YEAR))


class Allocator(Network):
    """One small network reads every stock, beside the market's mean. It has two heads."""

    def __init__(self, layer: Layer) -> None:
        super().__init__(layer)
        self.encode = nn.Sequential(nn.Linear(2 * WINDOW // MONTH, WIDTH), nn.Tanh())
        self.market = nn.Linear(WIDTH, WIDTH)
        self.forecast, self.score = nn.Linear(WIDTH, WINDOW), nn.Linear(WIDTH, 1, bias=False)

    def embed(self, past: Tensor) -> Tensor:
        """From each month's return and volatility, scaled to about 1."""
        months = torch.unflatten(past, -1, (-1, MONTH))
        features = torch.cat([10 * months.sum(-1), 10 * months.square().sum(-1).sqrt() - 1], -1)
        stocks = self.encode(features)
        return torch.tanh(stocks + self.market(stocks.mean(1, keepdim=True)))

    def allocate(self, stocks: Tensor) -> Tensor:
        return self.layer(self.score(stocks).squeeze(-1))

    def forward(self, past: Tensor) -> Tensor:
        return self.allocate(self.embed(past))

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        """The squared error in prices, as changes from the last close, less the Sharpe ratio."""
        stocks = self.embed(inputs)
        error = nn.functional.mse_loss(self.forecast(stocks), (1 + targets).cumprod(-1) - 1)
        return error - sharpe_ratio(self.allocate(stocks), targets).mean()


def constraints(tickers: list[str]) -> Task:
    a = np.stack([np.ones(len(tickers)), np.isin(tickers, PREFERRED)])
    return Task(a, np.array([1, 0.5]), np.array([1, np.inf]), col_lower=0)


def methods(task: Task, peers: list[str]) -> Iterator[Method]:
    # A Euclidean layer's scores are on the scale of the weights, and the others' of their logs.
    entropic, euclidean = (10, 1, 0.1), (5000, 500, 50)
    lower, upper = torch.tensor(task.row_lower).float(), torch.tensor(task.row_upper).float()
    blc, glc = BLCLayer(task.a), GLCLayer(task.a)
    yield Method("No constraint (softmax)", lambda y: y.softmax(-1), entropic)
    yield Method("BLC", lambda y: blc(y, lower, upper), entropic)
    yield Method("GLC", lambda y: glc(y, lower, upper, col_lower=0), euclidean)
    if "linsat" in peers:
        from benchmark.layers.peers import linsat

        for steps in 10, 100:
            yield Method(f"LinSAT, {steps} steps", linsat.layer(task, steps, False), entropic)
    if "cvxpylayers" in peers:
        from benchmark.layers.peers import cvxpylayers

        yield Method("cvxpylayers", cvxpylayers.layer(task, "MOREAU", solver="ipm"), euclidean)


def study(options: argparse.Namespace) -> None:
    market = read_market(options.data)
    task = constraints(market.tickers)
    contest = Contest(
        Allocator,
        sharpe_ratio,
        task,
        tuning=market.samples(*TUNING),
        validation=market.samples(*VALIDATION),
        training=market.samples(*TRAINING),
        tests={"Sharpe ratio": market.samples(*TEST)},
        epochs=options.epochs,
        batch=32,
        learning_rate=0.01,
    )
    even = BLCLayer(task.a)(torch.zeros(len(market.tickers)), task.row_lower, task.row_upper)
    untrained: dict[str, Layer] = {
        "Even weights, untrained": lambda past: even.repeat(len(past), 1)
    }
    contest.report(untrained, methods(task, options.peers), options.seeds)


def main() -> None:
    run(study, "portfolio", __doc__, ["linsat", "cvxpylayers"], epochs=5)


if __name__ == "__main__":
    main()
