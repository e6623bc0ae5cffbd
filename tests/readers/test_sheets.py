"""People's own sheets, in their own languages and encodings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Catalog, InputError


@pytest.mark.parametrize(
    ("header", "cells", "slot"),
    [
        ("Item;Type;Colour;Cost", "Sunday best;Trousers;grey", "bottom"),
        ("Prenda;Tipo;Color;Costo", "La de rayas;Falda;azul", "bottom"),
        ("Peça;Tipo;Cor;Valor pago (R$)", "A favorita;Vestido;verde", "dress"),
        ("Vêtement;Catégorie;Couleur;Prix d'achat", "Le vieux;Manteau;noir", "outerwear"),
        ("Kleidungsstück;Kategorie;Farbe;Kaufpreis", "Omas alte;Bluse;weiß", "top"),
        ("Capo;Tipologia;Colore;Prezzo pagato", "Quelle buone;Scarpe;nero", "shoes"),
        ("Вещь;Тип;Цвет;Стоимость", "Моя любимая;Юбка;синий", "bottom"),
        ("アイテム;種類;色;購入価格", "お気に入り;スカート;黒", "bottom"),
    ],
    ids=range(8),
)
def test_a_wardrobe_reads_as_it_is(read, header, cells, slot):
    found = read(f"{header}\n{cells};40\n", "title category color price slot")
    assert found == [f"{cells.replace(';', '|')}|40.00|{slot}"]


@pytest.mark.parametrize("header", ["SKU,Item,Cost", "id,Item,Cost", "Supplier,Item,Cost"])
def test_a_shops_cost_is_no_price(read, header):
    assert read(f"{header}\nA1,Linen shirt,7\n", "title price") == ["Linen shirt|"]


def test_a_price_goes_before_a_cost(read):
    assert read("Item,Cost,Price\nLinen shirt,7,30\n", "price") == ["30.00"]


def test_an_item_column_of_codes_holds_ids(read):
    assert read("Item,Description\nA-10,Linen shirt\n", "id title") == ["A-10|Linen shirt"]


@pytest.mark.parametrize(
    ("header", "statuses", "published"),
    [
        ("id,name,status", ["inspected", "to mend", ""], ["", "", ""]),
        ("Where,Item,Status", ["to mend", "sold", "active"], ["", "false", "true"]),
        ("id,name,status", ["active", "draft", "active"], ["true", "false", "true"]),
    ],
)
def test_only_known_words_in_a_status_hide_an_item(read, header, statuses, published):
    rows = "".join(f"{at},Tee {at},{status}\n" for at, status in enumerate(statuses))
    assert read(f"{header}\n{rows}", "published") == published


@pytest.mark.parametrize(
    ("header", "kept", "gone"),
    [
        ("Status", "in de kast", "verkocht"),
        ("État", "Bon état", "Donnée"),
        ("状態", "良好", "売却済み"),
        ("Sold?", "", "checked"),
        ("Donated", "-", "2026-05-01"),
        ("Archived", "No", "Yes"),
        ("Owned", "TRUE", "FALSE"),
    ],
)
def test_what_has_left_a_wardrobe_is_not_offered(read, header, kept, gone):
    found = read(f"Item,{header}\nTee,{kept}\nJeans,{gone}\n", "published")
    assert [cell == "false" for cell in found] == [False, True]


def test_any_column_may_take_a_shops_item_off_sale(read):
    text = (
        "sku,name,Shown,Hidden,Sold out,Sold\na,Tee,1,no,no,7\nb,Cap,1,yes,no,0\nc,Hat,0,no,yes,1\n"
    )
    with pytest.raises(InputError, match="--column published=shown"):
        read(text, "id")
    found = read(text, "published in_stock", columns={"published": "Shown"})
    assert found == ["true|", "false|", "false|false"]
    text = text.replace("Shown", "Shelf")
    assert read(text, "published", columns={"published": "Hidden"}) == ["", "false", ""]


@pytest.mark.parametrize(
    "last", ["Summe;;1.280,00 €", "Total spent;;R$ 1.280,00", ";合计;1280元", ";2;1280"]
)
def test_headings_and_sums_are_no_garments(read, last):
    text = f"Item;Worn;Cost\nTOPS;;\nTotal look tee;3;80 TL\nShoes:;;\nBoots;9;1.200 TL\n{last}\n"
    assert read(text, "title price") == ["Total look tee|80.00", "Boots|1200.00"]


def test_a_sheet_with_a_column_for_each_slot(read):
    text = "Tops,Bottoms,Shoes\nThe grey one,Old cords,Wellies\nSilk cami,,\n"
    assert read(text, "title slot") == [
        *("The grey one|top", "Old cords|bottom", "Wellies|shoes", "Silk cami|top")
    ]


def test_headers_may_name_their_subject_and_a_price_includes_tax(read):
    text = "product_sku,product_name,variant:Barva,Price (tax excl.),Price (tax incl.)\n1,Tee,bílá,10,12\n"
    assert read(text, "id title color price") == ["1|Tee|bílá|12.00"]


def test_airtables_attachments(read):
    text = 'Name,Attachments\nTee,"a b.jpg (https://files.example/a),c.jpg (https://files.example/c)"\n'
    assert read(text, "image") == ["https://files.example/a"]


def test_a_refusal_names_a_guessed_encoding(read):
    with pytest.raises(InputError, match=r"no column was read.*Also: the file is not Unicode"):
        read("Vêt.;Côté\nRobe été;à gauche\n".encode("cp1252"), "id")


def test_a_shops_unknown_status_beside_active_hides_its_item(read):
    text = "sku,name,status\n1,Tee,active\n2,Cap,embargoed\n"
    assert read(text, "published", problems=1) == ["true", "false"]


PIECES = st.tuples(
    st.sampled_from(["Tee", "Jeans", "Tee red", "靴"]), st.sampled_from(["red", "", "2"])
)


@given(pieces=st.lists(PIECES, min_size=1, max_size=8))
def test_every_row_with_no_id_gets_its_own(pieces):
    catalog = Catalog.read([{"title": title, "color": color} for title, color in pieces])
    assert len(set(catalog.ids)) == len(pieces)
    assert not catalog.problems


def test_ids_outlive_sorting(read):
    rows = ["Tee,red", "Wide jeans,blue", "Tee,white"]
    first, second = (read("Item,Colour\n" + "\n".join(r), "id color") for r in (rows, rows[::-1]))
    assert first == second[::-1] == ["tee-red|red", "wide-jeans|blue", "tee-white|white"]
    rows = ["Tee,10", "Tee,25"]
    first, second = (read("Item,Cost\n" + "\n".join(r), "id price") for r in (rows, rows[::-1]))
    assert first == second[::-1]


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("windows-1250", "Żółta spódnica"),
        ("windows-1250", "Černá košile"),
        ("windows-1254", "Yeşil hırka"),
        ("windows-1252", "Écharpe crème"),
        ("cp932", "黒いコート"),
    ],
    ids=range(5),
)
def test_a_guessed_encoding_is_said_and_can_be_named(cli, write, encoding, title):
    path = write("items.csv", f"id,title\n1,Plain tee\n2,{title}\n".encode(encoding))
    guessed = Catalog.read(path)
    words = [repr(word) for word in guessed.column("title")[1].split() if not word.isascii()]
    message = guessed.problems[0].message
    assert "so it was read as " in message
    assert "--encoding" in message
    assert any(word in message for word in words)
    named = Catalog.read(path, encoding=encoding)
    assert named.column("title")[1] == title
    assert not named.problems
    assert "Problems: none" in cli("check", path, "--encoding", encoding)[1]


def test_a_named_encoding_leaves_a_unicode_file_alone(read):
    assert read("id,title\n1,Płaszcz\n", "title", encoding="windows-1250") == ["Płaszcz"]


@pytest.mark.parametrize("name", ["klingon", "", "base64"])
def test_what_is_no_encoding_is_refused(read, name):
    with pytest.raises(InputError, match="is not an encoding"):
        read("id,title\n1,Tee\n", "id", encoding=name)


@pytest.mark.parametrize(
    ("other", "price"), [("Times worn", "20.00"), ("Shelf", "80.00"), ("Date purchased", "80.00")]
)
def test_what_an_owner_paid_goes_before_the_retail_price(read, other, price):
    text = f"Item,Retail Price,Purchase Price,{other}\nLinen shirt,80,20,3\n"
    assert read(text, "price") == [price]
