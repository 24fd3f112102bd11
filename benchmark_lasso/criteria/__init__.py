"""The judges: one module a criterion, and the table that names them."""

from .base import Criterion
from .constrained_lasso import ConstrainedLasso
from .dantzig import Dantzig
from .elastic_net import ElasticNet
from .lasso import Lasso
from .lasso_path import LassoPath
from .recovery import Recovery
from .ridge import Ridge
from .sqrt_lasso import SqrtLasso

CRITERIA: dict[str, type[Criterion]] = {
    "lasso": Lasso,
    "dantzig": Dantzig,
    "lasso_path": LassoPath,
    "sqrt_lasso": SqrtLasso,
    "constrained_lasso": ConstrainedLasso,
    "elastic_net": ElasticNet,
    "ridge": Ridge,
    "recovery": Recovery,
}


def find_criterion(name: str) -> type[Criterion]:
    if name not in CRITERIA:
        raise ValueError(f"Unknown criterion {name!r}. Choose from: {', '.join(CRITERIA)}.")
    return CRITERIA[name]
