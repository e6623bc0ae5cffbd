"""The places in a look, and telling an item's place from its words."""

import re
from functools import lru_cache

from goeswith.catalog.words import words
from goeswith.errors import InputError

SLOTS = ("top", "bottom", "dress", "outerwear", "shoes", "bag", "accessory", "other")
TOP, BOTTOM, DRESS, OUTERWEAR, SHOES, BAG, ACCESSORY, OTHER = range(len(SLOTS))

# Model-labelled. Plurals are added by rule, so "short" and "flat" alone name nothing.
_NOUNS = {
    "top": """top, shirt, tshirt, t shirt, tee, blouse, sweater, jumper, pullover, hoodie, hoody,
        sweatshirt, cardigan, tank, cami, camisole, polo, poloshirt, bodysuit, tunic, turtleneck,
        henley, knitwear, longsleeve, crewneck, bustier, corset, sweater vest, cardigan vest,
        vest top""",
    "bottom": """bottom, trouser, pant, jeans, skirt, shorts, legging, jegging, jogger, chino,
        culotte, bermuda, skort, slacks, sweatpant, trackpant, miniskirt, capris""",
    "dress": """dress, gown, jumpsuit, playsuit, romper, overall, dungaree, pinafore, sundress,
        minidress, shirtdress, pichi, one piece""",
    "outerwear": """outerwear, outwear, jacket, coat, blazer, parka, anorak, trench, trenchcoat,
        overcoat, raincoat, peacoat, windbreaker, gilet, vest, waistcoat, poncho, cape, puffer,
        bomber, tuxedo, suit, overshirt, shacket, kimono, kaftan""",
    "shoes": """shoe, footwear, boot, bootie, sandal, sneaker, trainer, loafer, heels, pump, flats,
        mule, clog, slipper, espadrille, oxfords, brogue, moccasin, stiletto, wedges, slides,
        high top, hi top, low top, flip flop, ballerina, plimsoll""",
    "bag": """bag, handbag, tote, backpack, rucksack, clutch, satchel, crossbody, citybag, purse,
        pochette, duffel, briefcase, fanny pack""",
    "accessory": """accessory, accessories, belt, hat, cap, beanie, beret, fedora, scarf, scarves,
        glove, mitten, sunglasses, glasses, necklace, earring, bracelet, ring, brooch, pendant,
        bangle, anklet, choker, jewellery, jewelry, watch, tie, bowtie, necktie, cufflink, wallet,
        card holder, headband, hairband, hairclip, hair clip, scrunchie, kerchief, foulard,
        bandana, shawl, snood, turban, braces, suspenders, cosmetic bag""",
    "other": """other, sock, tights, stocking, bra, bralette, briefs, boxers, boxer shorts, knicker,
        pantie, panty, thong, robe, bathrobe, dressing gown, towel, umbrella, keyring, gadget, mug,
        poster, sticker, candle, album, music, donation, perfume, hanger, cleaner, polish,
        shoelace, laces, bathing suit""",
}
# One of these makes the whole item no part of a look: pyjama trousers, a bikini top.
_NOT_WORN_OUT = re.compile(
    r"\b(p[ya]jama|bikini|swim|swimsuit|swimwear|underwear|lingerie|sleepwear|nightwear|"
    r"nightgown|nightdress|shapewear|gift (card|certificate|voucher))s?\b"
)
_SLOT_OF = {
    form: slot
    for slot, nouns in _NOUNS.items()
    for noun in (" ".join(each.split()) for each in nouns.split(","))
    for form in (noun, f"{noun}s", f"{noun}es")
}
_BREAK = re.compile(r"\s(?:with|for|in|and|by|[-\u2013&+|])\s|[,(]", re.IGNORECASE)
# A department such as "Clothing & Accessories" says nothing about what is in it.
_DEPARTMENT = re.compile(r"(apparel|clothing)(,? shoes)? (&|and) (accessories|jewelry)", re.I)


def slot_named(label: str) -> str | None:
    """The slot for `Tops`, `FOOTWEAR` or `trousers`."""
    return _SLOT_OF.get(" ".join(words(label)))


def slot_number(label: str) -> int:
    slot = slot_named(label)
    if slot is None:
        raise InputError(f"{label!r} is not a slot; use one of {', '.join(SLOTS)}")
    return SLOTS.index(slot)


@lru_cache(maxsize=4096)
def _slots_in(text: str) -> tuple[str, ...]:
    """The slot of each part's last noun: a shirt dress is a dress, a dress shirt a top."""
    found = []
    for part in _BREAK.split(text):
        tokens = words(part)
        if _NOT_WORN_OUT.search(" ".join(tokens)):
            found.append("other")
            continue
        for end in range(len(tokens), 0, -1):
            phrase = " ".join(tokens[max(end - 2, 0) : end])
            if slot := _SLOT_OF.get(phrase) or _SLOT_OF.get(tokens[end - 1]):
                found.append(slot)
                break
    return tuple(found)


def slot_from_text(category: str, title: str) -> str | None:
    """The narrowest category decides, unless it is mixed or a catch-all; then the title does."""
    levels = [_slots_in(level) for level in re.split("[>/]", _DEPARTMENT.sub("", category))]
    if ("other",) in levels:
        return "other"
    by_category = next((level for level in reversed(levels) if level), ())
    by_title = _slots_in(title)
    if len(set(by_category)) == 1 and by_category[0] != "accessory":
        return by_category[0]
    return next(iter(by_title + by_category), None)
