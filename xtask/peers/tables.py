"""Reading and writing a table with pandas and polars. Memory is as Linux reports it."""

from pathlib import Path

import numpy as np
from harness import Outcome, main, timed


def megabytes(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def pandas_read() -> Outcome:
    """The last row, then the memory that the first reading adds."""
    import pandas as pd

    before = megabytes("VmRSS:")
    last = pd.read_csv("table.csv").iloc[-1].tolist()
    added = megabytes("VmHWM:") - before
    name, seconds, _ = timed("pandas", lambda: pd.read_csv("table.csv").shape)
    return name, seconds, [*last, added]


def polars_read() -> Outcome:
    """The last row."""
    import polars as pl

    return timed("polars", lambda: pl.read_csv("table.csv").row(-1))


def polars_predict(checked_rows: float) -> Outcome:
    """The last answers of the least-squares line, as they were written."""
    import polars as pl

    table = pl.read_csv("table.csv")
    inputs = table.drop("y")
    design = np.column_stack([np.ones(len(table)), inputs.to_numpy()])
    intercept, *slopes = np.linalg.lstsq(design, table["y"].to_numpy())[0].tolist()
    terms = zip(inputs.columns, slopes, strict=True)
    line = sum((pl.col(name) * slope for name, slope in terms), pl.lit(intercept))
    answered = pl.scan_csv("table.csv").with_columns(predicted_y=line)
    name, seconds, _ = timed("polars", lambda: answered.sink_csv("theirs.csv"))
    return name, seconds, pl.read_csv("theirs.csv")["predicted_y"].tail(int(checked_rows)).to_list()


if __name__ == "__main__":
    main(globals())
