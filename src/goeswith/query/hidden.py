"""What stock and filters keep out of an answer, so that it can be said."""

from collections.abc import Callable

import numpy as np
from typing_extensions import TypedDict

from goeswith.query.filters import Where, passing
from goeswith.query.view import View


class Hidden(TypedDict):
    """How many items the filters hide, and how many that pass them are sold out."""

    filters: int
    stock: int


def hidden(view: View, where: Where) -> Callable[[np.ndarray], Hidden]:
    """Counts them among any rows."""
    sold_or_not = ("in_stock=any",)
    chosen = passing(view, where + sold_or_not)
    filtered, sold_out = passing(view, sold_or_not) & ~chosen, chosen & ~passing(view, where)
    return lambda rows: {"filters": int(filtered[rows].sum()), "stock": int(sold_out[rows].sum())}
