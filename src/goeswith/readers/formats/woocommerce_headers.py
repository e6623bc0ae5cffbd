"""Giving a translated WooCommerce export its English headers.

The headers change with the language. The `Type` values and the order of the columns do not, though
any column may be left out. So the columns are lined up with the default order by what they hold.
"""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from goeswith.readers.tables import Table

TYPE = re.compile(r"(simple|variable|variation|grouped|external)(, ?(virtual|downloadable))*", re.I)
SAMPLE = 200
BY_SIGN = 9  # The least fit of a column whose header and cells both agree with a default.
_ANY, _FLAG, _NUMBER = ".*", r"[01](\.0+)?|true|false|wahr|falsch", r"'?-?[\d.,\s]+"
_TEXT, _DATE = r".*[^\W\d].*", r"\d+[-./]\d+[-./]\d+.*"
_PRICE = "preis|prix|tarif|precio|prezzo|preço|prijs|цен|цін|cena|fiyat|pris|hinta|価|价|가격|τιμ"
_SALE = "angebot|promo|rebaj|ofert|offert|actie|акци|распрод|indirim|rea|tilbud|セール|促销|할인"
_STOCK = (
    "vorr|lager|bestand|stock|invent|existenc|magaz|estoque|voorraad|налич|запас|stok|在庫|库存"
)


class Default(NamedTuple):
    name: str
    holds: str  # What each of its filled cells looks like.
    usual: float = 0  # How likely it is to be in an export of few columns.
    sign: str = "(?!)"  # A part of its header in other languages.


_DEFAULTS = (
    Default("id", r"\d+(\.0)?", 2),
    Default("type", _TEXT, 2),
    Default("sku", _ANY, 1, "artikeln|ugs|артикул|c[oó]d"),
    Default("gtin", r"[\d\sE+.,-]+", 0, "gtin"),
    Default("name", _ANY, 3, "^n[oa]+m|имя|назв|nazwa|isim|名|이름"),
    Default(
        "published", rf"'?-1(\.0+)?|2(\.0+)?|{_FLAG}", 2, "publi|pubbl|ffentl|публ|yayı|公開|发布"
    ),
    Default("is_featured", _FLAG),
    Default("visibility_in_catalog", "visible|catalog|search|hidden", 1),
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
    Default("regular_price", _NUMBER, 2, _PRICE),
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


def is_translated(table: Table) -> bool:
    """Whether one of the first two columns holds the types, under headers that are not English."""
    is_english = table.has("type", "name") or table.has("type", "regular_price")
    columns = (table.cells(name)[:SAMPLE] for name in list(table.headers)[:2])
    return not is_english and any(
        2 * sum(bool(TYPE.fullmatch(cell)) for cell in cells) > len(cells) for cells in columns
    )


def in_english(table: Table) -> Table:
    numbered, plain = defaultdict(list), []
    for name, header in table.headers.items():
        if found := re.search(r"\d+", header):
            numbered[found[0]].append(name)
        elif not re.match(r"\w+ ?:", header):  # A plugin's own: "Meta: ...".
            plain.append(name)
    english = _lined_up(table, plain)
    for number, names in numbered.items():
        # A download has two columns. An attribute has its name, its values and then two flags.
        if len(names) > 1 and not any("url" in name for name in names[:2]):
            names = names[2:] if len(names) > 5 else names
            english[names[0]] = f"attribute_{number}_name"
            english[names[1]] = f"attribute_{number}_value_s"
    rows = [(n, {ours: row[theirs] for theirs, ours in english.items()}) for n, row in table.rows]
    headers = {ours: table.headers[theirs] for theirs, ours in english.items()}
    read = (d.name for d in _DEFAULTS if d.usual >= 0.2 or "price" in d.name)
    pairs = ", ".join(f"{headers[name]!r} as {name}" for name in read if name in headers)
    notes = [*table.notes, f"Read as WooCommerce's export: {pairs}."]
    return replace(table, headers=headers, rows=rows, notes=notes)


def _fit(table: Table, name: str, cells: list[str], default: Default) -> float:
    if name == default.name:
        return 20
    pattern = re.compile(default.holds, re.IGNORECASE | re.DOTALL)
    has_sign = re.search(default.sign, table.headers[name], re.IGNORECASE)
    if sum(not pattern.fullmatch(cell) for cell in cells) > len(cells) / 5:
        return 4 if has_sign else -1
    # Lining up one more column counts for more than any guess at which it is.
    return (BY_SIGN if has_sign else 5) + default.usual * (1 if cells else 0.1)


def _lined_up(table: Table, names: list[str]) -> dict[str, str]:
    """The best match of columns to defaults that keeps the order of both."""
    best: list[tuple[float, dict[str, str]]] = [(0, {})] * (len(_DEFAULTS) + 1)
    fits: dict[str, list[float]] = {}
    for name in names:
        cells = [cell[:200] for cell in dict.fromkeys(table.cells(name)) if cell][:SAMPLE]
        fits[name] = [_fit(table, name, cells, default) for default in _DEFAULTS]
        earlier, best = best, best[:1]
        for at, default in enumerate(_DEFAULTS):
            score, matched = earlier[at]
            taken = score + fits[name][at], matched | {name: default.name}
            best.append(max(best[-1], earlier[at + 1], taken, key=lambda each: each[0]))
    matched, number = best[-1][1], {default.name: at for at, default in enumerate(_DEFAULTS)}
    # A column that was moved is still known by a sign in its header.
    for at, default in enumerate(_DEFAULTS):
        free = (n for n in names if n not in matched or fits[n][number[matched[n]]] < BY_SIGN)
        if default.name not in matched.values() and default.usual >= 0.2:
            matched |= dict.fromkeys([n for n in free if fits[n][at] >= BY_SIGN][:1], default.name)
    return matched
