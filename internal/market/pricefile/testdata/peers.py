"""Times the import of a million bars in Wick and in pandas, in turn, on the same files.

Run it from the repository's root, after: pip install pandas
Each timing is the first read in a new process, without that process's start. Wick also checks
the bars and stores them durably, while pandas only parses.
"""

import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

BARS, ROUNDS = 1_000_000, 11
READ = """
import json, sys, time, pandas as pd
options = json.loads(sys.argv[2])
unit = options.pop("unit", None)
began = time.perf_counter()
bars = pd.read_csv(sys.argv[1], parse_dates=None if unit else ["time"], **options)
if unit:
    bars["time"] = pd.to_datetime(bars["time"], unit=unit)
print(time.perf_counter() - began, len(bars))
assert bars["time"].dtype.kind == "M" and bars["close"].dtype.kind == "f"
"""


def random_walk() -> pd.DataFrame:
    random = np.random.default_rng(1)
    close = 40000 * np.exp(np.cumsum(random.normal(0, 3e-4, BARS)))
    first = np.r_[close[0], close[:-1]]
    high, low = np.maximum(first, close) + 9 * random.random(BARS), np.minimum(first, close) - 9 * random.random(BARS)
    bars = pd.DataFrame({"open": first, "high": high, "low": low, "close": close}).round(2)
    bars.insert(0, "time", pd.date_range("2020-01-01", periods=BARS, freq="min", unit="ms"))
    return bars.assign(volume=(500 * random.random(BARS)).round(5))


def wick(program: Path, path: Path) -> float:
    output = subprocess.check_output([program, "-test.run=^$", "-test.bench=Import", "-test.benchtime=1x", f"-file={path}"])
    found = {unit: float(value) for value, unit in re.findall(r"([\d.]+) (ns/op|bars)", output.decode())}
    assert found["bars"] == BARS
    return found["ns/op"] / 1e9


def pandas(path: Path, options: dict[str, str]) -> float:
    seconds, rows = subprocess.check_output([sys.executable, "-c", READ, path, json.dumps(options)]).split()
    assert int(rows) == BARS
    return float(seconds)


bars = random_walk()
american, german = {"date_format": "%m/%d/%Y %H:%M:%S"}, {"date_format": "%d.%m.%Y %H:%M:%S", "sep": ";", "decimal": ","}
# Each form has its bars, how they are written, and what pandas must be told. Wick is told nothing.
FORMS = {
    "ISO dates": (bars, {}, {}),
    "ISO dates with a zone": (bars, {"date_format": "%Y-%m-%dT%H:%M:%SZ"}, {}),
    "Eight decimals": (bars, {"float_format": "%.8f"}, {}),
    "Quoted cells": (bars, {"quoting": csv.QUOTE_ALL}, {}),
    "US dates": (bars, american, american),
    "Decimal comma, day first": (bars, german, german),
    "Unix milliseconds": (bars.assign(time=bars.time.astype("int64")), {}, {"unit": "ms"}),
    "Thousands separators": (bars, {"float_format": "{:,.2f}".format}, {"thousands": ","}),
    "17-digit prices": (bars.assign(**{price: bars[price] / 7 for price in ("open", "high", "low", "close")}), {}, {}),
}

with tempfile.TemporaryDirectory() as folder:
    program, path = Path(folder, "pricefile.test"), Path(folder, "bars.csv")
    subprocess.check_call(["go", "test", "-c", "-o", program, "./internal/market/pricefile"])
    for name, (table, writing, reading) in FORMS.items():
        if len(sys.argv) > 1 and name not in sys.argv:
            continue
        table.to_csv(path, index=False, **writing)
        os.sync()
        rounds = [(wick(program, path), pandas(path, reading)) for _ in range(ROUNDS)]
        ours, theirs = (statistics.median(round_[side] for round_ in rounds) for side in (0, 1))
        print(f"{name:25} wick {ours:.3f} s  pandas {theirs:.3f} s  {theirs / ours:4.1f}x", flush=True)
