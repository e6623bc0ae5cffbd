"""The places in a look, and their English names."""

import re
from collections.abc import Iterable

from goeswith.errors import InputError

SLOTS = ("top", "bottom", "dress", "outerwear", "shoes", "bag", "accessory", "other")
TOP, BOTTOM, DRESS, OUTERWEAR, SHOES, BAG, ACCESSORY, OTHER = range(len(SLOTS))
CORE = (TOP, BOTTOM, DRESS, SHOES)
EXTRAS = (OUTERWEAR, BAG, ACCESSORY)  # A look is whole without them.
INSTEAD = {TOP: [DRESS], BOTTOM: [DRESS], DRESS: [TOP, BOTTOM]}  # The other way to be dressed.


def missing_slots(slots: list[int]) -> list[int]:
    return sorted(set(range(OTHER)) - displaced(slots))


def displaced(slots: Iterable[int]) -> set[int]:
    """The slots that pieces of these take the place of."""
    return {each for slot in slots for each in (slot, *INSTEAD.get(slot, ()))}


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
        shoelace, laces, bathing suit, swimwear, underwear, lingerie, sleepwear, nightwear""",
}
_SLOT_OF = {
    form: slot
    for slot, nouns in _NOUNS.items()
    for noun in (" ".join(each.split()) for each in nouns.split(","))
    for form in (noun, f"{noun}s", f"{noun}es")
}


def slot_named(label: str) -> str | None:
    """The slot for `Tops`, `FOOTWEAR` or `trousers`."""
    return _SLOT_OF.get(" ".join(re.findall(r"[^\W_]+", label.casefold())))


def slot_number(label: str) -> int:
    slot = slot_named(label)
    if slot is None:
        raise InputError(f"{label!r} is not a slot; use one of {', '.join(SLOTS)}")
    return SLOTS.index(slot)
