"""The ratings of `labels/` as arrays. An item is its number among the examples' keys."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from labels.boards import ACROSS

from labels import tables
from student.examples import Examples

ON_A_BOARD, MOST_COMPOSED, MOST_PIECES, NONE = 40, 24, 6, -1


@dataclass
class Ratings:
    views: torch.Tensor  # (items, 6): rows of the examples, each as often as it should be drawn.
    boards: torch.Tensor  # (boards, places): items.
    pairs: torch.Tensor  # (boards, places, places): from 0 to 1, and NaN where there is none.
    composed: torch.Tensor  # (boards, looks, 18): the given place, the choice, and both rows.
    looks: torch.Tensor  # (looks, pieces): items.
    verdicts: torch.Tensor  # (looks,): from 0 to 1.

    @classmethod
    def read(cls, examples: Examples) -> "Ratings":
        rows = defaultdict(list)
        for row, key in enumerate(examples.keys):
            rows[key].append(row)
        number = {key: at for at, key in enumerate(rows)}
        views = [[own[0]] * 3 + [own[-1]] * 2 + [own[len(own) // 2]] for own in rows.values()]
        keys, places = tables.places(), defaultdict(dict)
        for (board, _), key in keys.items():
            if key in number:
                places[int(board)].setdefault(key, len(places[int(board)]))
        order = {board: at for at, board in enumerate(places)}
        boards = [_padded([number[key] for key in own], ON_A_BOARD) for own in places.values()]
        pairs = np.full((len(order), ON_A_BOARD, ON_A_BOARD), np.nan, np.float32)
        for board, first, second, rating in tables.rated_pairs():
            pairs[order[board], places[board][first], places[board][second]] = rating / 9
        composed = defaultdict(list)
        for row in tables.read("composed"):
            own, look = places[int(row["board"])], row["places"].split()
            if len(look) == 3 and all((row["board"], place) in keys for place in look):
                choice = (int(look[1][1:]) - 1) * ACROSS + int(look[2][1:]) - 1
                rivals = (f"{place[0]}{at + 1}" for place in look[1:] for at in range(ACROSS))
                found = [own.get(keys.get((row["board"], each)), NONE) for each in rivals]
                composed[int(row["board"])].append(
                    [own[keys[row["board"], look[0]]], choice, *found]
                )
        nothing = [NONE] * (2 + 2 * ACROSS)
        choices = [_padded(composed[board], MOST_COMPOSED, nothing) for board in order]
        rated = [row for row in tables.read("looks") if set(row["keys"].split()) <= number.keys()]
        looks = [
            _padded([number[key] for key in row["keys"].split()], MOST_PIECES) for row in rated
        ]
        verdicts = [(int(row["rating"]) - 1) / 4 for row in rated]
        return cls(*map(torch.tensor, (views, boards, pairs, choices, looks, verdicts)))


def _padded(values: list, length: int, filler: object = NONE) -> list:
    return [*values, *[filler] * length][:length]
