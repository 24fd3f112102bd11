"""A random table, written by pandas in a random dialect, comes back as it was."""

import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

DRAWS = [
    lambda rng, n: rng.normal(0, 50, n).round(2),
    lambda rng, n: rng.permutation(np.arange(n) % 3),
    lambda rng, n: rng.permutation(np.resize(["far east", "north", "18-24"], n)),
    lambda rng, n: rng.permutation(np.resize(["f", "m"], n)),
]


def saved_at_random(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_columns = rng.integers(7, 30), rng.integers(2, 7)
    frame = pd.DataFrame({f"v{j}": rng.choice(DRAWS)(rng, n_rows) for j in range(n_columns)})
    X = pd.concat([encoded(frame[name]) for name in frame], axis=1).to_numpy(float)
    frame["y"] = y = rng.normal(0, 9, n_rows).round(2)
    separator = rng.choice(list(",;\t| "))
    has_header, has_title, has_note, has_total, has_index, has_commas = rng.random(6) < 0.5
    if has_total:
        sums = frame.sum(numeric_only=True).round(2)
        frame = pd.concat([frame, pd.DataFrame([dict.fromkeys(frame, "Totaal") | dict(sums)])])
    text = frame.set_axis(range(1, len(frame) + 1)).to_csv(
        sep=separator,
        decimal="," if has_commas and separator != "," else ".",
        header=bool(has_header),
        index=bool(has_index and has_header),
        index_label=False,
    )
    text = "Harvest\n\n" * int(has_title) + text + "\nSource: a farm, 2020\n" * int(has_note)
    return text, "y" if has_header else str(n_columns + 1), X, y


def encoded(column):
    if pd.api.types.is_numeric_dtype(column):
        return column
    return pd.get_dummies(column, drop_first=column.nunique() == 2)


def test_round_trip(read):
    for seed in [*range(35), 274, 368, 411, 555]:
        text, target, X, y = saved_at_random(seed)
        loaded = read(text, "table.txt", target=target)
        assert_array_equal(loaded.X, X, text)
        assert_array_equal(loaded.y, y, text)
