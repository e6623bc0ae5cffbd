"""Giving a translated WooCommerce export its English headers.

The headers change with the language. The `Type` values and the order of the columns do not, though
any column may be left out. So the columns are lined up with the default order by what they hold.
Where somebody has reordered them, only those that their header or their cells give away are read.
"""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from goeswith.errors import InputError
from goeswith.readers.header_names import WOOCOMMERCE_TYPES
from goeswith.readers.tables import Table

SAMPLE = 200
BY_SIGN = 9  # The least fit of a column whose header and cells both agree with a default.
_ANY, _FLAG, _NUMBER = ".*", r"[01](\.0+)?|true|false|wahr|falsch", r"'?-?[\d.,\s]+"
_TEXT, _DATE = r".*[^\W\d].*", r"\d+[-./]\d+[-./]\d+.*"
_VISIBILITY = "visible|catalog|search|hidden"
_PRICE = "preis|prix|tarif|precio|prezzo|preço|prijs|цен|цін|cena|fiyat|pris|hinta|価|价|가격|τιμ"
_SALE = "angebot|promo|rebaj|ofert|offert|actie|акци|распрод|indirim|rea|tilbud|セール|促销|할인"
_STOCK = (
    "vorr|lager|bestand|stock|invent|existenc|magaz|estoque|voorraad|налич|запас|stok|在庫|库存"
)


class Default(NamedTuple):
    name: str
    holds: str  # What each of its filled cells looks like.
    usual: float = 0  # How likely it is to be in an export of few columns.
    sign: str = "(?!)"  # A part of its header in other languages. Empty where its cells tell.


_DEFAULTS = (
    Default("id", r"\d+(\.0)?", 2),
    Default("type", WOOCOMMERCE_TYPES, 2, ""),
    Default("sku", _ANY, 1, "artikeln|ugs|артикул|c[oó]d"),
    Default("gtin", r"[\d\sE+.,-]+", 0, "gtin"),
    Default("name", _ANY, 3, "^n[oa]+m|имя|назв|nazwa|isim|名|이름"),
    Default(
        "published", rf"'?-1(\.0+)?|2(\.0+)?|{_FLAG}", 2, "publi|pubbl|ffentl|публ|yayı|公開|发布"
    ),
    Default("is_featured", _FLAG),
    Default("visibility_in_catalog", _VISIBILITY, 1, ""),
    Default("short_description", _TEXT, 0.2, "kurz|court|cort|breve|curta|korte|коротк|кратк"),
    Default("description", _TEXT, 0.4, "beschr|descri|опис|opis|açıkl|説明|描述"),
    Default("date_sale_price_starts", _DATE, 0.1),
    Default("date_sale_price_ends", _DATE, 0.1),
    Default("tax_status", "taxable|shipping|none"),
    Default("tax_class", _TEXT),
    Default("in_stock", f"backorder|{_FLAG}", 2, _STOCK),
    Default("stock", f"parent|{_NUMBER}", 0.1, _STOCK),
    Default("low_stock_amount", _NUMBER),
    Default("backorders_allowed", f"notify|{_FLAG}"),
    Default("sold_individually", _FLAG),
    Default("weight", _NUMBER, 0, r"\((kg|g|lbs|oz|кг|г)\)"),
    *(Default(side, _NUMBER, 0, r"\((cm|mm|m|in|см)\)") for side in ("length", "width", "height")),
    Default("allow_customer_reviews", _FLAG),
    Default("purchase_note", _TEXT),
    Default("sale_price", _NUMBER, 0.05, f"({_PRICE})?({_SALE})"),
    Default("regular_price", _NUMBER, 2, f"^(?!.*({_SALE})).*({_PRICE})"),
    Default("categories", _TEXT, 2, "[ck]at[eé]g|катег|カテゴリ|分类|카테고리"),
    Default("tags", _ANY, 0.3, "schlagw|tiquet|tag|метк|etiket|タグ|标签"),
    Default("shipping_class", _TEXT),
    Default("images", r".*(/|\.[a-z]{3,4}\b).*", 2, "bild|im[aá]g|immag|afbeeld|изображ|画像|图片"),
    Default("download_limit", _NUMBER),
    Default("download_expiry_days", _NUMBER),
    Default(
        "parent", _ANY, 0.2, "bergeord|parent|superior|padre|genitore|ascend|hoofd|родит|親|父"
    ),
    Default("grouped_products", _ANY),
    Default("upsells", _ANY),
    Default("cross_sells", _ANY, 0.1, "cross|querverk|crois|cruzad|кросс|krzyż|クロス|交叉"),
    Default("external_url", "http.*", 0, "url"),
    Default("button_text", _TEXT),
    Default("position", _NUMBER),
    Default("brands", _TEXT, 0, "mar[kqc]|merk|бренд"),
)
_NEEDED = ("name", "published", "in_stock", "regular_price", "date_sale_price_ends", "images")


def is_translated(table: Table) -> bool:
    """Whether a column holds the types, under headers that are not English."""
    if table.has("type", "name") or table.has("type", "regular_price"):
        return False
    if (place := _place_of(table, WOOCOMMERCE_TYPES)) is None or place < 2:
        return place is not None
    has_variations = "variation" in table.cells(list(table.headers)[place])
    return has_variations or _place_of(table, _VISIBILITY) is not None


def _place_of(table: Table, holds: str) -> int | None:
    early, fits = [row for _, row in table.rows[:SAMPLE]], re.compile(holds, re.I).fullmatch
    counts = (sum(bool(fits(row[name])) for row in early) for name in table.headers)
    return next((at for at, count in enumerate(counts) if 2 * count > len(early)), None)


def in_english(table: Table) -> Table:
    numbered, plain = defaultdict(list), []
    for name, header in table.headers.items():
        if found := re.search(r"\d+", header):
            numbered[found[0]].append(name)
        elif not re.match(r"\w+ ?:", header):  # A plugin's own: "Meta: ...".
            plain.append(name)
    is_reordered = (_place_of(table, WOOCOMMERCE_TYPES) or 0) > 1
    fits = {name: _fits(table, name) for name in plain}
    english = _by_signs(table, fits) if is_reordered else _lined_up(fits)
    for number, names in numbered.items():
        # A download has two columns. An attribute has its name, its values and then two flags.
        if len(names) > 1 and not any("url" in name for name in names[:2]):
            names = names[2:] if len(names) > 5 else names
            if is_reordered:
                names.sort(key=lambda name: _unlike_a_name(table.sample(name)))
            english[names[0]] = f"attribute_{number}_name"
            english[names[1]] = f"attribute_{number}_value_s"
    rows = [(n, {ours: row[theirs] for theirs, ours in english.items()}) for n, row in table.rows]
    headers = {ours: table.headers[theirs] for theirs, ours in english.items()}
    read = (d.name for d in _DEFAULTS if d.usual >= 0.2 or "price" in d.name)
    pairs = ", ".join(f"{headers[name]!r} as {name}" for name in read if name in headers)
    notes = [*table.notes, f"Read as WooCommerce's export: {pairs}."]
    return replace(table, headers=headers, rows=rows, notes=notes)


def _unlike_a_name(cells: list[str]) -> tuple[bool, int, int]:
    """An attribute's name is on every row that has a value, and is the same on more of them."""
    return all(re.fullmatch(_FLAG, cell) for cell in cells), -len(cells), len(set(cells))


def _fits(table: Table, name: str) -> list[float]:
    cells = [cell[:200] for cell in dict.fromkeys(table.cells(name)) if cell][:SAMPLE]
    return [_fit(table, name, cells, default) for default in _DEFAULTS]


def _fit(table: Table, name: str, cells: list[str], default: Default) -> float:
    if name == default.name:
        return 20
    pattern = re.compile(default.holds, re.IGNORECASE | re.DOTALL)
    has_sign = default.sign and re.search(default.sign, table.headers[name], re.IGNORECASE)
    if sum(not pattern.fullmatch(cell) for cell in cells) > len(cells) / 5:
        return 4 if has_sign else -1
    is_told = has_sign if default.sign else cells
    # Lining up one more column counts for more than any guess at which it is.
    return (BY_SIGN if is_told else 5) + default.usual * (1 if cells else 0.1)


def _by_signs(table: Table, fits: dict[str, list[float]]) -> dict[str, str]:
    """The best fits first. A column that is left over must not be one that could matter."""
    matched: dict[str, str] = {}
    pairs = [
        (fit, name, d.name)
        for name, own in fits.items()
        for fit, d in zip(own, _DEFAULTS, strict=True)
    ]
    for fit, name, ours in sorted(pairs, key=lambda each: -each[0]):
        if fit >= BY_SIGN and name not in matched and ours not in matched.values():
            matched[name] = ours
    for fit, name, ours in pairs:
        is_open = name not in matched and ours not in matched.values() and table.is_filled(name)
        if is_open and fit > 0 and ours in _NEEDED:
            raise InputError(
                f"{table.file}: this is WooCommerce's export with its columns in another order, "
                f"so it is unclear what {table.headers[name]!r} holds; export it again, "
                "and leave the columns where they are"
            )
    return matched


def _lined_up(fits: dict[str, list[float]]) -> dict[str, str]:
    """The best match of columns to defaults that keeps the order of both."""
    best: list[tuple[float, dict[str, str]]] = [(0, {})] * (len(_DEFAULTS) + 1)
    for name in fits:
        earlier, best = best, best[:1]
        for at, default in enumerate(_DEFAULTS):
            score, matched = earlier[at]
            taken = score + fits[name][at], matched | {name: default.name}
            best.append(max(best[-1], earlier[at + 1], taken, key=lambda each: each[0]))
    matched, number = best[-1][1], {default.name: at for at, default in enumerate(_DEFAULTS)}
    # A column that was moved is still known by a sign in its header.
    for at, default in enumerate(_DEFAULTS):
        sure = {n: ours for n, ours in matched.items() if fits[n][number[ours]] >= BY_SIGN}
        moved = [n for n in fits if n not in sure and fits[n][at] >= BY_SIGN]
        if moved and default.name not in sure.values() and default.usual >= 0.2:
            matched = {n: ours for n, ours in matched.items() if ours != default.name}
            matched[moved[0]] = default.name
    return matched
