"""What shop exports share: sizes fold into one item per product and choice of its other options."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, product

from goeswith.catalog import sizes, values
from goeswith.catalog.items import LIST_SEPARATOR, PLATFORM_IDS
from goeswith.catalog.listings import Offer
from goeswith.catalog.wearers import CHILD
from goeswith.catalog.words import words
from goeswith.errors import InputError
from goeswith.readers.tables import Row, Table

COLUMNS = (
    *("id", "slot", "title", "description", "category", "taxonomy", "color", "variant", "material"),
    *("pattern", "brand", "gender", "age", "tags", "image", "url", "price", "in_stock", "sizes"),
    *("published", "handle", "skus"),
)
MOST_COMBINATIONS = 500
# What an option is, by a word of its name.
_OPTIONS = {
    "size": """size sizes grösse grosse groesse schuhgrösse taille pointure talla tallas talle
        talles tamanhos
        taglia misura tamanho maat размер розмір rozmiar beden numara storlek størrelse koko
        velikost méret μέγεθος 사이즈 サ 尺 inseam waist width cup""",
    "color": """color colour colors colours colorway colourway shade couleur coloris farbe colore
        couleurs farben colores colori cores cor
        kleur цвет колір kolor renk färg farve farge väri barva szín culoare
        χρώμα 색상 컬러 カ 色""",
    "pattern": "pattern print muster motif estampado fantasia patroon",
    "material": "material fabric stoff matière tissu tela tessuto tecido materiaal материал",
    "gender": "gender geschlecht",
    "style": "style design wash finish model",
}
_OPTION_OF = {word: option for option, names in _OPTIONS.items() for word in names.split()}
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|$)|</?[a-z!][^<>]*>", re.DOTALL | re.I)


@dataclass
class Variant:
    row: int
    product: str
    sku: str
    in_stock: bool
    published: bool
    cells: Row
    options: Row  # By name.
    own_photo: str = ""  # It stands before the product's photo in `cells`.
    platform_id: str = ""  # It outlives a new handle, colour name or SKU.
    cart_id: str = ""
    query: str = ""  # See `Offer`.


def first(row: Row, *names: str) -> str:
    for name in names:
        if cell := row.get(name):
            return cell
    return ""


def flag(table: Table, number: int, cell: str, default: bool = True) -> bool:
    """A word that is not understood is a no, so that nothing is shown by mistake."""
    try:
        return default if values.is_empty(cell) else values.yes_or_no(cell)
    except InputError as error:
        table.report(number, f"{error}. Until then its item is hidden")
        return False


def plain(markup: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", markup.replace("\\n", " "))).split())


def slug(text: str) -> str:
    return "-".join(words(text))


def combinations(choices: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    """The options of a listing that is sold in any of several colours or sizes."""
    every = product(*(each or [""] for each in choices.values()))
    return (dict(zip(choices, each, strict=True)) for each in islice(every, MOST_COMBINATIONS))


@lru_cache(4096)
def role_of(name: str, choices: frozenset[str]) -> str:
    """What an option is. Its values outrank its name, since shops misname them."""
    named = next((_OPTION_OF[word] for word in words(name) if word in _OPTION_OF), "")
    is_size = sizes.is_letter_size if named not in ("", "size") else sizes.is_size
    if choices and all(map(is_size, choices)) and named != "gender":
        return "size"
    if choices and all(each.lower() in values.COLORS for each in choices):
        return named if named not in ("", "size") or len(choices) < 2 else "color"
    return named


def _items_of(variants: list[Variant]) -> dict[str, list[Variant]]:
    """One product's variants by their item's id, with each option moved to its own cell."""
    choices = defaultdict(set)
    for variant in variants:
        for name, value in variant.options.items():
            if value:
                choices[name].add(value)
    roles = {name: role_of(name, frozenset(own)) for name, own in choices.items()}
    color = next((name for name, role in roles.items() if role == "color"), None)
    others = [
        name
        for name, role in roles.items()
        if role != "size" and name != color and len(set(map(str.casefold, choices[name]))) > 1
    ]
    items = defaultdict(list)
    for variant in variants:
        options = {name: value for name, value in variant.options.items() if value}
        cells = {roles[name]: value for name, value in reversed(options.items())}
        cells["size"] = " / ".join(v for name, v in options.items() if roles[name] == "size")
        cells["variant"] = " / ".join(options[name] for name in others if name in options)
        parts = [slug(options[name]) for name in (color, *others) if name in options]
        item_id = ":".join([variant.product, *filter(None, parts)]) if variant.product else ""
        items[item_id].append(replace(variant, cells=variant.cells | cells))
    return items


def fold_sizes(table: Table, variants: Iterable[Variant], kept: Sequence[str] = ()) -> Table:
    """`kept` are further columns, whose first filled cell an item takes."""
    products = defaultdict(list)
    for variant in variants:
        products[variant.product].append(variant)
    mark = values.decimal_mark(v.cells.get("price", "") for own in products.values() for v in own)
    has_ids = any(each.platform_id for own in products.values() for each in own)
    names = list(dict.fromkeys([*COLUMNS, *kept, *[PLATFORM_IDS] * has_ids]))
    items = [pair for each in products.values() for pair in _items_of(each).items()]
    rows = [(own[0].row, _folded(own, names, mark) | {"id": item_id}) for item_id, own in items]
    offers = {item_id: found for item_id, own in items if (found := _offers(own, mark))}
    return replace(table, headers={name: name for name in names}, rows=rows, offers=offers)


def _amount(variant: Variant, mark: str | None) -> float | None:
    try:
        return values.number(variant.cells.get("price", ""), mark)
    except InputError:  # Reported with its row when the catalogue is cleaned.
        return None


def _offers(variants: list[Variant], mark: str | None) -> list[Offer]:
    """A product whose sizes all have one id is sold in one size, whatever it lists."""
    sold = [v for v in variants if v.in_stock and v.published and (v.cart_id or v.query)]
    ids = Counter(each.cart_id for each in sold)
    found = (
        Offer(v.cart_id, v.cells["size"] * (ids[v.cart_id] == 1), _amount(v, mark), v.query)
        for v in sold
    )
    return list({each.id: each for each in found}.values())


def _folded(variants: list[Variant], names: list[str], mark: str | None) -> Row:
    def amount(variant: Variant) -> float:
        return float("inf") if (own := _amount(variant, mark)) is None else own

    def listed(cells: Iterable[str]) -> str:
        return LIST_SEPARATOR.join(dict.fromkeys(filter(None, cells)))

    live = [each for each in variants if each.published] or variants
    stocked = [each for each in live if each.in_stock]
    # A feed gives each size its own title and link, which should be those of one on sale.
    ranked = sorted(variants, key=lambda each: (not each.published, not each.in_stock))
    filled = {name: cell for each in ranked[::-1] for name, cell in each.cells.items() if cell}
    row = {name: filled.get(name, "") for name in names}
    is_childs = sizes.are_childrens([each.cells["size"] for each in variants])
    return row | {
        "handle": variants[0].product,
        **{name: html.unescape(row[name]) for name in ("title", "category", "material")},
        "description": plain(row["description"]),
        "age": row["age"] or (CHILD if is_childs else ""),
        "image": next((v.own_photo for v in stocked + variants if v.own_photo), row["image"]),
        "skus": listed(each.sku for each in variants),
        PLATFORM_IDS: listed(each.platform_id for each in variants),
        "sizes": listed(each.cells["size"] for each in stocked),
        "price": min(stocked or live, key=amount).cells.get("price", ""),
        "in_stock": str(bool(stocked)),
        "published": str(live[0].published),
    }
