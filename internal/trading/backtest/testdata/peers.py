"""Times an SMA cross over 100,000 bars in Wick, backtesting.py and vectorbt, on the same bars.

Run it from the repository's root, after: pip install backtesting vectorbt
Each timing covers indicators, signals, fills and summary figures, and leaves out reading the bars.
"""

import re
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
import vectorbt as vbt
from backtesting import Backtest, Strategy
from backtesting.lib import crossover

CASH, FEE, ROUNDS = 1_000_000, 0.00001, 9


def wick(path):
    command = ["go", "test", "./internal/trading/backtest", "-run", "^$", "-bench", "SMACross/^100000$"]
    output = subprocess.check_output([*command, "-benchtime", "3x", "-export", path], text=True)
    found = {unit: float(value) for value, unit in re.findall(r"([\d.]+) (ns/op|trades|equity)", output)}
    return found["ns/op"] / 1e9, found["trades"], found["equity"]


class Cross(Strategy):
    def init(self):
        self.fast, self.slow = (self.I(lambda n: self.data.Close.s.rolling(n).mean(), n) for n in (10, 20))

    def next(self):
        if not self.position and crossover(self.fast, self.slow):
            self.buy()
        elif self.position and crossover(self.slow, self.fast):
            self.position.close()


def backtesting_py(bars):
    stats = Backtest(bars, Cross, cash=CASH, commission=FEE).run()
    return stats["# Trades"], stats["Equity Final [$]"]


def vectorbt(bars):
    fast, slow = vbt.MA.run(bars.Close, 10), vbt.MA.run(bars.Close, 20)
    entries, exits = fast.ma_crossed_above(slow).vbt.fshift(1, False), fast.ma_crossed_below(slow).vbt.fshift(1, False)
    portfolio = vbt.Portfolio.from_signals(
        bars.Close, entries, exits, price=bars.Open, init_cash=CASH, fees=FEE, size_granularity=1, freq="1min"
    )
    portfolio.max_drawdown(), portfolio.sharpe_ratio(), portfolio.trades.closed.win_rate()
    return portfolio.trades.closed.count(), portfolio.final_value()


def timed(peer, bars):
    began = time.perf_counter()
    result = peer(bars)
    return time.perf_counter() - began, *result


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "bars.csv")
    wick(path)
    bars = pd.read_csv(path, index_col="Time")
    bars.index = pd.to_datetime(bars.index, unit="ms")
    vectorbt(bars)  # compiles its kernels
    rounds = [(wick(path), timed(backtesting_py, bars), timed(vectorbt, bars)) for _ in range(ROUNDS)]

for name, runs in zip(["wick", "backtesting.py", "vectorbt"], zip(*rounds, strict=True), strict=True):
    seconds, trades, equity = sorted(runs)[ROUNDS // 2]
    print(f"{name:15} median {seconds * 1000:8.1f} ms  best {min(runs)[0] * 1000:8.1f} ms  {trades:.0f} trades  {equity:.0f}")
