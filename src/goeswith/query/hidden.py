"""What stock and filters keep out of an answer, so that it can be said."""

from collections.abc import Callable

import numpy as np

from goeswith.query.filters import Where, passing
from goeswith.query.results import Hidden
from goeswith.query.view import View


def hidden(view: View, where: Where) -> Callable[[np.ndarray], Hidden]:
    """Counts them among any rows."""
    sold_or_not = ("in_stock=any",)
    chosen = passing(view, where + sold_or_not)
    filtered, sold_out = passing(view, sold_or_not) & ~chosen, chosen & ~passing(view, where)
    return lambda rows: {"filters": int(filtered[rows].sum()), "stock": int(sold_out[rows].sum())}
