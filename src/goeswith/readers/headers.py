"""The usual headers of a table that is no shop's export, and advice where one is missing."""

import re
from collections.abc import Callable, Collection, Mapping

from goeswith.catalog.fields import meant_column
from goeswith.catalog.items import COLUMNS
from goeswith.errors import InputError
from goeswith.readers.formats.woocommerce_headers import TYPE
from goeswith.readers.tables import Table, column_name

# Model-labelled. Spaces and brackets in a header do not count, and an earlier name wins.
_USUAL = {
    "id": """itemid articleid sku variantsku skucode skuid productid itemno itemnumber itemcode
        articleno articlenumber artikelnummer artikelnr artnr artikelnummerimshop productcode
        listingid styleid asin reference référence referencia ref código codice артикул uniqid
        uniqueid pid""",
    "title": """name productname producttitle productdisplayname displayname prodname itemname
        itemtitle produktname artikelname bezeichnung titel nom titre nombre título nome titolo naam
        название наименование nazwa 商品名 名称 상품명""",
    "description": """productdescription detaildesc longdescription desc shortdescription
        beschreibung descripción descrizione descrição omschrijving описание""",
    "color": """colour basecolour basecolor colourname colorname colourgroupname primarycolor farbe
        couleur colore cor kleur цвет kolor""",
    "pattern": "graphicalappearancename muster motif",
    "material": "materials fabric composition matière materiale материал",
    "brand": "brandname productbrand vendor manufacturer marke hersteller marque marca merk бренд",
    "gender": "sex targetgender idealfor geschlecht sexe género genero sexo geslacht пол",
    "age": "agegroup altersgruppe",
    "tags": "keywords",
    "image": """photo imageurl imagepath mainimage mainimageurl imagelink imagesrc imagefile img
        imgurl photourl picture pictureurl featuredimage primaryimage image1 thumbnail bild bildurl
        imagen immagine imagem afbeelding foto фото изображение images imageurls photos""",
    "url": "producturl produkturl productlink permalink link deeplink",
    "price": """finalprice saleprice sellingprice currentprice discountedprice regularprice
        retailprice unitprice listprice initialprice preis verkaufspreis prix precio prezzo preço
        prijs цена cena""",
    "in_stock": """instock isinstock stock stockstatus availability available quantity qty inventory
        stockquantity stockqty inventoryquantity onhand verfügbarkeit bestand lagerbestand menge
        disponibilité quantité disponibilidad cantidad voorraad наличие остаток количество""",
    "published": "status active isactive enabled visible",
    "sizes": "size grösse taille talla taglia maat размер",
}
# From broad to narrow. The narrowest is the category, and the others make the taxonomy.
_CLASSES = """indexname sectionname department rootcategory mastercategory maincategory
    productgroupname categorypath categorytree breadcrumbs category categories categoryname
    productcategory kategorie catégorie categoría categoria categorie категория subcategory
    subkategorie unterkategorie souscatégorie subcategoría type producttype producttypename
    articletype itemtype produktart""".split()  # noqa: SIM905
_NAMES = {ours: listed.split() for ours, listed in _USUAL.items()}
KNOWN = COLUMNS.union(_CLASSES, *_NAMES.values(), {"handle", "variant"})
_SEVERAL_PHOTOS = re.compile(r"""["']?\s*(?:[,|;]\s+|[,|;](?=["']|https?:)|\||\]$)""")
_PHOTO = re.compile(r"\.(jpe?g|png|webp|avif|heic|gif)\b", re.IGNORECASE)


def own_name(typed: str, columns: Collection[str]) -> str:
    """The column that the user means: the one of that name, or else ours for that usual header."""
    name = column_name(typed)
    usual = (ours for ours, own in _NAMES.items() if name.replace("_", "") in own)
    return meant_column(name, columns) if name in columns else next(usual, name)


def rename(table: Table, mapping: Mapping[str, str]) -> None:
    """Copy the columns that `mapping` names to ours. An empty name leaves ours empty."""
    for ours, theirs in mapping.items():
        if theirs and theirs not in table.headers:
            raise InputError(
                f"{table.file}: there is no column {theirs!r} to use as {ours}; "
                "give its header as the file spells it"
            )
    for _, row in table.rows if mapping else ():
        row.update({ours: row.get(theirs, "") for ours, theirs in mapping.items()})
    table.headers.update({ours: table.headers.get(theirs, "") for ours, theirs in mapping.items()})


def recognise(table: Table, taken: Mapping[str, str]) -> None:
    """Give the table those of our columns that it has under a usual header, and note which."""
    by_key = {
        column_name(re.sub(r"[(\[].*", "", header)).replace("_", ""): name
        for name, header in reversed(table.headers.items())
        if name not in taken.values() and any(row[name] for _, row in table.rows)
    }
    found = {
        ours: present if ours == "price" else present[:1]
        for ours in (*_NAMES, *sorted(COLUMNS.difference(_NAMES)))
        if not table.has(ours)
        and (present := [by_key[key] for key in (ours, *_NAMES.get(ours, ())) if key in by_key])
    }
    classes = [by_key[key] for key in _CLASSES if key in by_key and _is_class(table, by_key[key])]
    if classes and not table.has("category"):
        found["category"] = [classes.pop()]
    if (broader := [name for name in classes if name != "category"]) and not table.has("taxonomy"):
        found["taxonomy"] = broader
    for _, row in table.rows if found else ():
        for ours, names in found.items():
            cells = [row[name] for name in names if row[name]]
            row[ours] = " > ".join(cells if ours == "taxonomy" else cells[:1])
        if found.get("image", [""])[0].endswith("s"):
            row["image"] = _SEVERAL_PHOTOS.split(row["image"].lstrip("[\"' "))[0]
    if found:
        written = {ours: [repr(table.headers[name]) for name in own] for ours, own in found.items()}
        pairs = ", ".join(f"{' and '.join(own)} as {ours}" for ours, own in written.items())
        table.notes.append(f"Read {pairs}. --column OURS=YOURS changes that.")
    table.headers.update({ours: ours for ours in found})


def _is_class(table: Table, name: str) -> bool:
    """Not a kind of listing, a number or a piece of JSON."""
    cell = next(filter(None, table.cells(name)))
    return not (TYPE.fullmatch(cell) or cell.isdigit() or cell.startswith(("[{", "{")))


def _likeliest(table: Table, fits: Callable[[str, list[str]], bool]) -> str:
    """A header, ready for a shell, of the first column that fits and is not ours already."""
    for name in table.headers:
        cells = [cell for cell in table.cells(name)[:1000] if cell]
        if name not in COLUMNS and cells and fits(name, cells):
            return name
    return ""


def advise(table: Table) -> None:
    """Refuse a table with no ids, and note the flag for other columns that seem to be there."""

    def most(pattern: str | re.Pattern[str], cells: list[str]) -> bool:
        return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) > len(cells)

    if not table.has("id"):
        count = len(table.rows[:1000])
        name = _likeliest(table, lambda _, cells: len(set(cells)) == count) or "YOUR_COLUMN"
        raise InputError(
            f"{table.file}: there is no 'id' column; add one, "
            f"or say which column holds the ids, as in --column id={name}"
        )
    signs: dict[str, Callable[[str, list[str]], bool]] = {
        "title": lambda _, cells: most(r"^[^/]*[^\W\d]{2} [^\W\d]", cells),
        "image": lambda _, cells: most(_PHOTO, cells),
        "price": lambda name, cells: most("price|mrp", [name]) or most(r"^[$€£]\d|\d ?€$", cells),
        "in_stock": lambda name, _: most("stock|qty|quantit|availab|inventory", [name]),
    }
    for ours, fits in signs.items():
        if not table.has(ours) and (name := _likeliest(table, fits)):
            table.notes.append(
                f"No column was read as {ours}. "
                f"If it is {table.headers[name]!r}, add --column {ours}={name}"
            )
