"""Every number that shapes a look, with its reason. They are model-chosen.

Warmth and formality are measured from each slot's ordinary piece. A spread is the standard
deviation of real outfits' harmony, and so the unit of a model's scores.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from goeswith.catalog.slots import ACCESSORY, BAG, BOTTOM, DRESS, OUTERWEAR, SHOES, TOP


class Policy(NamedTuple):
    # The score.
    clash: float = 1.5  # Pairs that agree do not make up for one that clashes.
    ordinary: float = 0.85  # The log-odds of an ordinary real outfit, so that it scores 70.
    slope: float = 1.4  # The log-odds that a spread adds, so that real outfits fill the scale.
    most_lead: float = 2  # Spreads beyond which more harmony is likelier sameness than style.
    most_lag: float = 2  # Spreads beyond which one bad look is like another.
    poor: float = 40  # Below it a look is likelier a clash than passable, so the user is warned.
    good: float = 70  # Likely to be rated good, or as good as an ordinary real outfit.
    occasion_weight: float = 35  # Spreads for a squared unit from the aim: it outweighs taste.
    occasion_share: float = 0.4  # Of that in a look's score, since its pieces were picked by it.
    boost_step: float = 0.5  # Spreads that a boost of 1 adds when looks are compared.
    measured_looks: int = 500  # Enough real outfits to know their mean and spread.
    least_held_out: int = 30  # Fewer say too little, so the starter's scale stands.

    # Variety among the first looks of different pieces. A toll is no part of a look's score.
    toll: float = 0.19  # More of it would give many more passable looks, and little more variety.
    near_tie: float = 0.15  # Partners whose agreement differs by less share their uses.
    toll_rounds: int = 8
    most_tolled: int = 200  # Items in a slot. Among more, each piece finds partners of its own.

    # The weather.
    hot: float = -0.16  # About 24°C: no coat.
    cold: float = 0.15  # About 12°C: always a coat.
    too_warm: float = 0.15  # No such piece in the heat.
    too_light: float = -0.1  # No such piece in the cold. Shorts lie below it.
    # How fast that limit rises as it gets colder still. A dress has no other piece to help it.
    strictness: Mapping[int, float] = MappingProxyType(
        {TOP: 0.5, BOTTOM: 0.45, DRESS: 1.2, OUTERWEAR: 0.9, SHOES: 0.5}
    )
    warmest_margin: float = 0.05  # Where nothing is warm enough, the nearly warmest must do.

    # Outerwear, bags and accessories.
    extras_tried: int = 3  # Below a slot's best few, an extra does not help.
    # Spreads by which an extra must beat the rest of its look. A bag or a coat may trail a little.
    margins: Mapping[int, float] = MappingProxyType({OUTERWEAR: -0.05, BAG: -0.1, ACCESSORY: 0})
    seasonal: float = 0.15  # An extra nearer to the ordinary than this suits any season.
    same_season: float = 0.25  # A seasonal one must be this near to its look.
    bare: float = -0.22  # Shorts and sandals lie below it, and take only a light coat.
    coat_lead: float = 0.3  # A coat that is so much warmer than its look is for another day.

    # The search. Each pair is a slot's pieces at first, and where rules leave no look among those.
    depths: tuple[int, int] = (16, 200)
    depths_with_no_piece: tuple[int, int] = (60, 200)  # With none given, no score orders them.
    breadth: int = 5  # Openings that a plan offers for the first place; twice that with no piece.
    endings: int = 3  # For each opening, since its best shoes may be those of every look.
    finalists: int = 2  # Only these are tried with extras.
    most_tries: int = 300  # For each plan, since hard rules can make most partial looks dead ends.
    more_tries_a_look: int = 15  # So that many looks can be asked for.
    cheapest: int = 4  # Of each slot, so that a look is found whenever the budget allows one.
    budget_parts: int = 3  # A look has about so many pieces, so the best within a part join too.

    # Capsules and purchases.
    counted_depth: int = 200  # The pieces of each slot: three slots make 8 million looks.
    most_checked: int = 2000  # Items, for telling which go with nothing: each takes a search.
    capsule_starts: int = 12  # One start often ends in a choice that no single swap improves.
    capsule_quality: float = 0.0005  # Better looks break ties, and a near miss leads on.
    best_considered: int = 2000  # Good looks among which a purchase's distinct ones are sought.

    # Product pages.
    most_shown: int = 6  # A whole look, with room for a pin.
    looks_behind_links: int = 4  # Their pieces fill the ten links that Shopify takes.


POLICY = Policy()
