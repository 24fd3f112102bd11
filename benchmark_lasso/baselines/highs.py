"""HiGHS with the settings that both forms of the Dantzig LP share."""

from typing import Any

import highspy
import numpy as np

OPTIONS: dict[str, Any] = {
    "output_flag": False,
    "threads": 1,  # its simplex is serial
    "presolve": "off",  # there is nothing to remove from a dense block, and looking is slow
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
}


def new_model(**options: Any) -> highspy.Highs:
    model = highspy.Highs()
    for name, value in (OPTIONS | options).items():
        model.setOptionValue(name, value)
    return model


def solve_model(model: highspy.Highs) -> tuple[np.ndarray, np.ndarray] | None:
    """The values of the columns and the multipliers of the rows, or None if HiGHS has none."""
    model.run()
    solution = model.getSolution()
    if model.getModelStatus() == highspy.HighsModelStatus.kInfeasible or not solution.value_valid:
        return None
    return np.array(solution.col_value), np.array(solution.row_dual)
