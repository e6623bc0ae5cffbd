"""What a record is about: one item, or a product in all of its colours."""

from goeswith.catalog.items import ItemTable
from goeswith.userdata.kinds import Json


def subject_of(catalog: ItemTable, row: int, is_wide: bool) -> Json:
    return {"item": catalog.keys[row], "product": catalog.product_keys[row] * is_wide}


def covered(catalog: ItemTable, item: str, product: str) -> list[int]:
    """The item's own row comes first."""
    own = catalog.heirs(item)
    colors = catalog.product_heirs(product) if product else own
    return own if colors == own else list(dict.fromkeys(own + colors))


def rows_of(catalog: ItemTable, record: Json) -> list[int]:
    return covered(catalog, record["item"], record["product"])


def partners_of(catalog: ItemTable, decision: Json) -> list[int]:
    return covered(catalog, decision["partner"], decision["partner_product"])
