"""A look as it stands, even if its pieces have since gone, or no longer go together."""

from collections.abc import Callable

from goeswith.attributes.roles import RIVALS
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import ACCESSORY, EXTRAS, OTHER, SLOTS
from goeswith.looks.score import faults, prohibitions
from goeswith.query.pieces import NOT_IN_CATALOG, Pieces
from goeswith.query.results import Troubled
from goeswith.query.view import View, as_item
from goeswith.userdata.saved_looks import Gone, SavedLooks
from goeswith.userdata.verdicts import Verdicts


def gone(view: View, saved: SavedLooks, item_ids: list[str]) -> list[Troubled]:
    """As they last were. The public is told nothing of them."""
    is_told = item_ids and not view.is_public
    known = saved.gone_by_id(view.encoded.catalog) if is_told else {}
    return [_as_troubled(saved, known.get(each) or Gone.unknown(each)) for each in item_ids]


def lost_from(saved: SavedLooks, catalog: ItemTable) -> Callable[[list[str]], list[Troubled]]:
    """Gives those of a stored look's pieces that have gone, from its keys."""
    known = saved.gone(catalog)
    return lambda keys: [
        _as_troubled(saved, known.get(key) or Gone.unknown(key))
        for key in keys
        if not catalog.heirs(key)
    ]


def _as_troubled(saved: SavedLooks, piece: Gone) -> Troubled:
    item = as_item(piece.cells, bool(saved.picture(piece)))
    return {**item, "trouble": "It is no longer in the catalogue."}


def sorted_out(
    look: Pieces, decided: Verdicts, troubled: list[Troubled]
) -> tuple[Pieces, list[Troubled]]:
    """The pieces that can be worn together, and the others. A corrected one is blamed first."""
    ids, corrections = look.maker.encoded.catalog.ids, look.maker.encoded.catalog.corrections
    troubled, kept = list(troubled), list[int]()
    is_corrected = [
        row != NOT_IN_CATALOG and "slot" in corrections.get(ids[row], ()) for row in look.rows
    ]
    order = sorted(
        range(len(look)), key=lambda at: (look.rows[at] != NOT_IN_CATALOG, is_corrected[at])
    )
    for at in order:
        has_rival = RIVALS[look.wear["role"][at], look.wear["role"][kept]].any()
        is_moved = is_corrected[at] and look.slots[at] != ACCESSORY and has_rival
        joined = look.take([*kept, at])
        if is_moved or faults(joined, decided):
            trouble = _why(joined, decided)
            troubled.append({**look.item(at), "trouble": trouble})
        else:
            kept.append(at)
    worn = look.take(sorted(kept))
    lacking = [slot for slot in worn.missing_slots if len(look.maker.encoded.rows_of[slot])]
    for piece in troubled:
        own = SLOTS.index(piece["slot"])
        options = (
            [own] if own in lacking or own in EXTRAS else [s for s in lacking if s not in EXTRAS]
        )
        if options:
            piece["instead"] = SLOTS[options[0]]
            lacking = [slot for slot in lacking if slot != options[0]]
    return worn, troubled


def _why(joined: Pieces, decided: Verdicts) -> str:
    """The last piece cannot stay."""
    if found := prohibitions(joined):
        return f"With this piece, the look is not allowed: {found[0]}."
    if decided.among(joined.rows).any():
        return "It was rejected with another of these pieces."
    if joined.slots[-1] == OTHER:
        return "It is taken for no garment."
    return f"It counts as {SLOTS[joined.slots[-1]]}, and the look has no room for that."
