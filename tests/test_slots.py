import pytest

from goeswith.catalog.slots import slot_from_text
from goeswith.catalog.values import gender


@pytest.mark.parametrize(
    ("category", "title", "slot"),
    [
        ("", "Linen Shirt Dress", "dress"),
        ("", "Oxford Dress Shirt", "top"),
        ("", "Short Sleeve Tee", "top"),
        ("", "Canvas High Tops", "shoes"),
        ("", "Hoodie with Belt", "top"),
        ("", "Belt Bag", "bag"),
        ("", "Boot Cut Jeans - Navy", "bottom"),
        ("", "Pyjama Trousers", "other"),
        ("", "Bikini top", "other"),
        ("", "Gift Card", "other"),
        ("", "Aurora", None),
        ("women's coats & jackets", "Aurora", "outerwear"),
        ("Clothing > Accessories", "Leather Tote", "bag"),
        ("Clothing > Hoodies & Jackets", "Rain Jacket", "outerwear"),
        ("Apparel & Accessories > Clothing", "Aurora", None),
        ("Apparel & Accessories > Clothing > Swimwear > Tops", "Triangle", "other"),
        ("Music", "Top Hits", "other"),
    ],
)
def test_slot_from_text(category, title, slot):
    assert slot_from_text(category, title) == slot


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Women's", "women"),
        ("MEN", "men"),
        ("female", "women"),
        ("men, women", ""),
        ("garment", ""),
    ],
)
def test_gender(text, line):
    assert gender(text) == line
