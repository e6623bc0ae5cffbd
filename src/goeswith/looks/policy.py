"""Every number that shapes a look, with its reason. They are model-chosen.

Warmth and formality are measured from each slot's ordinary piece. A spread is the standard
deviation of real outfits' harmony, and so the unit of a model's scores.
"""

from typing import NamedTuple


class Policy(NamedTuple):
    # The score.
    clash: float = 1.5  # Pairs that agree do not make up for one that clashes.
    ordinary: float = 0.85  # The log-odds of an ordinary real outfit, so that it scores 70.
    slope: float = 1.4  # The log-odds that a spread adds, so that real outfits fill the scale.
    most_lead: float = 2  # Spreads beyond which more harmony is likelier sameness than style.
    most_lag: float = 2  # Spreads beyond which one bad look is like another.
    poor: float = 40  # Below it a look is likelier a clash than passable, so the user is warned.
    good: float = 70  # Likely to be rated good, or as good as an ordinary real outfit.
    occasion_weight: float = 0.2  # Spreads in a ranking for a point that a piece costs a day.
    boost_step: float = 0.5  # Spreads that a boost of 1 adds when looks are compared.
    measured_looks: int = 500  # Enough real outfits to know their mean and spread.
    least_held_out: int = 30  # Fewer say too little, so the starter's scale stands.

    # Variety among the first looks of different pieces. A toll is no part of a look's score.
    toll: float = 0.21  # More of it would give many more passable looks, and little more variety.
    near_tie: float = 0.15  # Partners whose agreement differs by less share their uses.
    toll_rounds: int = 8
    most_tolled: int = 200  # Items in a slot. Among more, each piece finds partners of its own.

    # Choosing among looks. These are in the points of a score.
    layer_cost: float = 2  # So that no layer is worn that the weather does not ask for.
    bulk_cost: float = 20  # For a cardigan over a jumper.
    less_suitable: float = 30  # A later look may cost the day so much more than the first.
    same_body_cost: float = 60  # For a look that got a no, in other shoes.
    body_wear_out: float = 14  # For each earlier look that a top, a bottom or a dress is in,
    other_wear_out: float = 8  # and for any other piece.

    # Extras: a layer where no weather is named, a bag and an accessory.
    # Spreads by which each must beat the rest of its look. A layer or a bag may trail a little.
    margins: tuple[float, float, float] = (-0.05, -0.1, 0)
    seasonal: float = 0.15  # An extra nearer to the ordinary than this suits any season.
    same_season: float = 0.25  # A seasonal one must be this near to its look.
    hot: float = -0.16  # A lighter look takes no layer.
    bare: float = -0.22  # Shorts and sandals lie below it, and take only a light one.
    coat_lead: float = 0.3  # A coat that is so much warmer than its look is for another day.

    # The search.
    depth: int = 16  # Pieces of each role.
    depth_with_no_piece: int = 48  # With none given, no score orders them.
    deepest: int = 200  # Where rules leave no look among those.
    width: int = 400  # Looks that go on after each step.
    endings: int = 4  # Shoes for each look, since its best may be those of every look.
    coats: int = 3  # Likewise.
    pinned_starts: int = 16
    spare: float = 16  # Degrees that a look is trusted to gain by layers that it has yet to get,
    spare_top: float = 4  # and by a second top alone.
    doubt: float = 10  # Points for a piece that has no partner yet.
    cheapest: int = 4  # Of each slot, so that a look is found whenever the budget allows one.
    budget_parts: int = 3  # A look has about so many pieces, so the best within a part join too.

    # Capsules and purchases.
    counted_depth: int = 200  # The pieces of each role.
    counted_shoes: int = 30  # For each look.
    most_counted: int = 20_000  # Looks among which a capsule is sought.
    most_checked: int = 2000  # Items, for telling which go with nothing: each takes a search.
    capsule_starts: int = 12  # One start often ends in a choice that no single swap improves.
    capsule_quality: float = 0.0005  # Better looks break ties, and a near miss leads on.
    nearly_good: float = 5  # Points by which an owned piece may miss, and still stand in.
    same_weather: float = 7  # Degrees within which one coat or pair of shoes does for another.

    # Trips.
    piece_price: float = 14  # The points that one piece less is worth, over all days.
    second_wearing: float = 4  # Of what is worn on the skin.
    repeat_cost: float = 30  # For the same look on two days.
    packed_depth: int = 40  # The pieces of each role for each day,
    packed_choice: int = 16  # of which a search tries those that cost least.
    packed_width: int = 80
    unpacking_rounds: int = 2

    # Product pages.
    most_shown: int = 6  # A whole look, with room for a pin.
    looks_behind_links: int = 4  # Their pieces fill the ten links that Shopify takes.
    looks_on_a_page: int = 4
    # Doublings of the product's price by which a partner's may differ for nothing. A coat may cost
    # twice what a shirt does, and a belt an eighth of a coat.
    dearer: float = 1
    cheaper: float = 3
    price_cost: float = 7  # Points for each further doubling.
    dearest_extra: float = 14  # Points, so eight times the product's price.
    most_guests: int = 3  # One for each later look.
    crowding: float = 0.3  # Spreads by which a page that has a guest must beat an empty one.
    guest_lag: float = 10  # Points by which a guest's look may trail the first.


POLICY = Policy()
