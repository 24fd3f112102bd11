"""Self-contained pages. Users' text reaches one only through Jinja's escaping, or as JSON."""

import math
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
from plotly.offline import get_plotlyjs

from benchmark_lasso.report import names


def render(template: str, data: dict[str, Any], **context: Any) -> str:
    """Fill a template that extends assets/base.html. Its scripts see ``data``."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals.update(asset=_asset, names=names, **context)
    return environment.get_template(template).render(data=data, plotly=get_plotlyjs())


def numbers(values: Any, digits: int = 4) -> list[float | None]:
    """Four digits are enough to draw with; JSON has no infinity."""
    floats = np.asarray(values, float).tolist()
    return [float(f"{v:.{digits}g}") if math.isfinite(v) else None for v in floats]


def _asset(name: str) -> str:
    return (files("benchmark_lasso.report") / "assets" / name).read_text(encoding="utf-8")
