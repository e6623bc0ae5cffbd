"""Google's and Shopify's product taxonomies: their roots, and Google's numbers."""

from functools import lru_cache

from goeswith.catalog.values import is_blank, whole_id
from goeswith.catalog.words import words
from goeswith.readers.tables import Row

# Every root but clothes and bags. Those of other languages are read like any category.
_OTHER_ROOTS = {
    *("animals pet supplies", "arts entertainment", "baby toddler", "business industrial"),
    *("cameras optics", "electronics", "food beverages tobacco", "furniture", "gift cards"),
    *("hardware", "health beauty", "home garden", "media", "office supplies", "product add ons"),
    *("religious ceremonial", "services", "software", "sporting goods", "toys games"),
    "vehicles parts",
}
_NUMBERS = {
    "Apparel & Accessories": (166,),
    "Clothing": (1604, 5322, 5388, 2306, 5713, 7313, 3598, 5564),
    "Tops": (212, 3455),
    "Pants": (204, 3951, 5514, 5552, 7003, 5674, 7281, 7236, 3729),
    "Shorts": (207, 3188, 5378, 5379),
    "Skirts": (1581, 6229, 6228, 2331, 5344),
    "Dresses": (2271, 5441, 5330, 5329, 6031, 8248),
    "Jumpsuits": (5182, 5250, 5490, 7132),
    "Outerwear": (203, 5598, 1831, 6006, 5343),
    "Suits": (1594, 5183, 1516, 1580),
    "Baby Clothing": (182, 5622),
    "Baby Tops": (5410,),
    "Baby Bottoms": (5408,),
    "Baby Dresses": (5424,),
    "Baby Outerwear": (5425,),
    "Baby One-Pieces": (5411,),
    "Baby Accessories": (5422, 5623, 5624, 5625),
    "Accessories": (167, 1786, 6238, 179, 180, 193, 5181),
    "Belts": (169,),
    "Gloves": (170,),
    "Hair Accessories": (171, 1662, 502988, 1483, 5914),
    "Hats": (173, 2020, 7054, 5939),
    "Neckties": (176,),
    "Scarves": (177, 543673, 543674, 168, 543586),
    "Sunglasses": (178,),
    "Jewelry": (188, 189, 190, 191, 192, 194, 196, 197, 200, 6463),
    "Watches": (201,),
    "Wallets": (2668,),
    "Bags & Accessories": (6551,),
    "Bags": (3032, 100, 101, 103, 104, 106, 5608),
    "Shoes": (187,),
}
_NAME_OF = {str(number): name for name, numbers in _NUMBERS.items() for number in numbers}


@lru_cache(4096)
def classed(cell: str) -> Row:
    """The `taxonomy` and `slot` cells for a path or a number. Outside clothes, it is `other`."""
    number, dash, rest = cell.partition(" - ")
    path = rest if dash and number.isdigit() else whole_id(cell)
    if is_blank(path) or path == "0" or path.lower() == "uncategorized":
        return {"taxonomy": "", "slot": ""}
    if path.isdigit():
        return {"taxonomy": _NAME_OF.get(path, ""), "slot": "" if path in _NAME_OF else "other"}
    root = " ".join(word for word in words(path.partition(">")[0]) if word != "and")
    return {"taxonomy": path, "slot": "other" if root in _OTHER_ROOTS else ""}
