"""Shops' files in the shapes that they really have."""

import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Catalog, InputError, Outfits
from goeswith.readers.formats.woocommerce_headers import _DEFAULTS


def test_shopify_metafields_under_translated_labels(read):
    text = """\
Handle,Title,Product Category,Option1 Name,Option1 Value,Farbe (product.metafields.shopify.color-pattern),\
Stoff (product.metafields.shopify.fabric),Zielgeschlecht (product.metafields.shopify.target-gender),Alter (product.metafields.shopify.age-group)
cove,Cove,Apparel & Accessories > Clothing > Clothing Tops > Shirts,Size,M,green; striped,linen,male,adults
dot,Dot,Apparel & Accessories > Clothing > Skirts,Size,M,pink,cotton,female,kids
elm,Elm,Apparel & Accessories > Clothing > Outerwear > Coats & Jackets,Size,5Y,black,,weiblich,
"""
    assert read(text, "id slot gender age color pattern material") == [
        "cove|top|men|adult|green|striped|linen",
        "dot|bottom|women|child|pink||cotton",
        "elm|outerwear|women|child|black||",
    ]


def test_shopify_headers_of_2022(read):
    text = """\
Handle,Title,Standardized Product Type,Custom Product Type,Option1 Name,Option1 Value
reed,Reed Jacquard,Apparel & Accessories > Clothing > Shirts & Tops,Top,Size,M
"""
    assert read(text, "slot category") == ["top|Top"]


def test_a_taxonomys_root_outranks_every_word(read):
    text = """\
Handle,Title,Product Category,Type,Variant Price
a,Alba,Baby & Toddler > Nursing & Feeding > Breast Pumps,,1
b,Brisa,Toys & Games > Outdoor Play Equipment > Slides,,1
c,Coco Sweater,Animals & Pet Supplies > Pet Supplies > Pet Apparel > Pet Shirts,Sweaters,1
d,Gloss Top Coat,Health & Beauty > Personal Care > Cosmetics > Nail Care,,1
e,Ember,Juegos y juguetes > Equipamiento de juego al aire libre > Toboganes,,1
f,Fay Baby Dress,Apparel & Accessories > Clothing > Baby & Toddler Clothing > Baby & Toddler Dresses,,1
"""
    assert read(text, "slot") == ["other"] * 5 + ["dress"]
    assert read(text, "age")[-1] == "child"


def test_only_sizes_fold(read):
    text = """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Inventory Tracker,Variant Inventory Qty,Variant Image
lot,Lot Top,Kleur,Groen,Maat,36,shopify,0,green.jpg
lot,,,Geel,,36,shopify,0,yellow.jpg
lot,,,Geel,,38,shopify,2,
lot,,,Geel,,40,shopify,1,
ox,Ox Jeans,Wash,Rinse,Fabric,Denim,shopify,0,rinse.jpg
ox,,,Stone,,Denim,shopify,3,stone.jpg
ivy,Ivy Skirt,Color,XS,,,,,
ivy,,,S,,,,,
ivy,,,XL,,,,,
"""
    assert read(text, "id color in_stock image sizes") == [
        "lot:groen|Groen|false|green.jpg|",
        "lot:geel|Geel|true|yellow.jpg|38|40",
        "ox:rinse||false|rinse.jpg|",
        "ox:stone||true|stone.jpg|",
        "ivy||true||XS|S|XL",
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from(["Red", "Teal"]), st.sampled_from("SML"), st.integers(0, 1)),
        min_size=1,
        unique_by=lambda v: v[:2],
    )
)
def test_an_item_keeps_exactly_its_sizes_in_stock(variants):
    head = {"Handle": "a", "Title": "Tee", "Option1 Name": "Color", "Option2 Name": "Size"}
    head["Variant Inventory Tracker"] = "shopify"
    rows = [
        head | {"Option1 Value": c, "Option2 Value": s, "Variant Inventory Qty": n}
        for c, s, n in variants
    ]
    catalog = Catalog.read(rows)
    for color, sizes in zip(catalog.columns["color"], catalog.columns["sizes"], strict=True):
        assert sizes == "|".join(s for c, s, n in variants if c == color and n)
    assert sorted(catalog.columns["color"]) == sorted({color for color, _, _ in variants})


SEVERAL_LOCATIONS = """\
Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Policy
una,Una Skirt,Size,S,,shopify,deny
una,,,M,,shopify,deny
val,Val Skirt,Size,S,V-S,shopify,deny
"""


@pytest.mark.parametrize(
    "inventory",
    [
        "Handle,Option1 Value,SKU,Location,Available (not editable),On hand (current)\n"
        "una,S,,Store,0,1\nuna,M,,Store,not stocked,\nuna,M,,Depot,2,2\nval,S,V-S,Depot,0,0\n",
        "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,Store,Depot\n"
        "una,Una Skirt,Size,S,,6204,0,-1\nuna,,,M,,6204,not stocked,2\nval,,,S,V-S,6204,0,0\n",
    ],
    ids=["a row a location", "a column a location"],
)
def test_shopifys_inventory_export(read, write, inventory):
    found = read(SEVERAL_LOCATIONS, "id in_stock sizes", inventory=write("stock.csv", inventory))
    assert found == ["una|true|M", "val|false|"]


def test_stock_that_is_elsewhere_gives_one_message(write):
    products = write("products.csv", SEVERAL_LOCATIONS)
    assert ["--inventory" in p.message for p in Catalog.read(products).problems] == [True]
    with pytest.raises(InputError, match="not Shopify's inventory"):
        Catalog.read(products, inventory=write("other.csv", "name,count\na,1\n"))


def test_shopifys_products_json(read):
    variants = [
        {"option1": "Rust", "option2": "S", "price": "39.00", "available": False},
        {"option1": "Rust", "option2": "M", "price": "42.00", "available": True},
        {
            "option1": "Ink",
            "option2": "M",
            "price": "42.00",
            "available": False,
            "featured_image": {"src": "ink.jpg"},
        },
    ]
    product = {
        **{
            "id": 9,
            "title": "Fen Shirt",
            "handle": "fen",
            "product_type": "Shirts",
            "tags": ["new", "men"],
        },
        **{"options": [{"name": "Colour"}, {"name": "Size"}], "variants": variants},
        "images": [{"id": 1, "src": "main.jpg"}],
    }
    assert read(
        json.dumps({"products": [product]}), "id slot gender price in_stock image", "products.json"
    ) == [
        "fen:rust|top|men|42.00|true|main.jpg",
        "fen:ink|top|men|42.00|false|ink.jpg",
    ]


def test_complementary_products_are_outfits_and_refunded_orders_are_not(cli, write):
    products = write(
        "products.csv",
        "Handle,Title,Variant SKU,Goes with (product.metafields.shopify--discovery--product_recommendation.complementary_products)\n"
        "a,Ash Shirt,A,b; c\nb,Bay Skirt,B,\nc,Cob Boots,C,\n",
    )
    assert Outfits.read(products).match(Catalog.read(products))[0].looks == [[0, 1], [0, 2]]
    orders = write(
        "orders.csv",
        "Name,Financial Status,Lineitem name,Lineitem sku\n#7,refunded,Ash,A\n#7,,Bay,B\n#8,paid,Ash,A\n#9,paid,Bay,B\n",
    )
    report = json.loads(cli("check", products, "--outfits", orders, "--json")[1])
    assert (report["outfits"], report["problems"]) == (0, [])
    assert report["notes"] == ["Orders of one line, which are no outfits: 2."]


@pytest.mark.parametrize(
    ("start", "end", "price", "problems"),
    [
        ("2098-03-01 0:00:00", "2098-03-31 23:59:59", "70.00", 0),
        ("", "2001-03-31", "70.00", 0),
        ("2001-03-01", "", "35.00", 0),
        ("01.03.2001 00:00", "3/31/2098", "35.00", 0),
        ("", "", "35.00", 0),
        ("soon", "", "70.00", 1),
    ],
)
def test_a_sale_holds_between_its_dates(read, start, end, price, problems):
    woo = "ID,Type,Name,Date sale price starts,Date sale price ends,Sale price,Regular price\n"
    assert read(f"{woo}1,simple,Coat,{start},{end},35,70\n", "price", problems=problems) == [price]


def test_woocommerce_in_other_languages(read):
    french = """\
ID,Type,UGS,Nom,Publié,Visibilité dans le catalogue,En stock ?,Stock,Tarif régulier,Catégories,Images,Parent,Nom de l’attribut 1,Valeur(s) de l’attribut 1
20,variable,LOU,Sweat Lou,-1,visible,0,,,Sweats,lou.jpg,,Couleur,"Gris, Vert"
21,variation,LOU-G,Sweat Lou - Gris,-1,visible,0,0,"59,90",,,LOU,Couleur,Gris
22,variation,LOU-V,Sweat Lou - Vert,-1,visible,1,4,"59,90",,,LOU,Couleur,Vert
"""
    assert read(french, "id title slot price in_stock published image") == [
        "20:gris|Sweat Lou|top|59.90|false|false|lou.jpg",
        "20:vert|Sweat Lou|top|59.90|true|false|lou.jpg",
    ]
    russian = """\
\ufeffID,Тип,Артикул,Имя,Опубликован,Видимость в каталоге,В наличии?,Базовая цена,Категории,Изображения
3,simple,,Платье Калина,1,visible,1,420,Платья,
4,simple,,Юбка Липа,1,visible,0,180,Юбки,
"""
    assert read(russian, "slot price in_stock") == ["dress|420.00|true", "bottom|180.00|false"]


def test_a_comma_in_a_woocommerce_value_does_not_split_it(read):
    text = r"""ID,Type,SKU,Name,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
7,variable,K,Rib jumper,,"Knits\, cardigans and jumpers",,Colour,"Green\, dark, Pink"
8,variation,K1,Rib jumper,60,,K,Colour,"Green, dark"
9,variation,K2,Rib jumper,60,,K,Colour,Pink
"""
    assert read(text, "color category") == [
        "Green, dark|Knits, cardigans and jumpers",
        "Pink|Knits, cardigans and jumpers",
    ]


@given(order=st.permutations(range(9)))
def test_translated_woocommerce_in_any_order_is_read_rightly(read, order):
    rows = [
        "ID;Type;UGS;Nom;Publié;Visibilité dans le catalogue;En stock ?;Tarif régulier;Parent",
        "3;variable;PULL;Pull Oriel;-1;visible;1;;",
        "4;variation;PULL-S;Pull Oriel - S;1;visible;0;59,90;PULL",
        "5;variation;PULL-M;Pull Oriel - M;1;visible;1;64,90;PULL",
        "6;simple;JUPE;Jupe Alba;1;visible;0;35,00;",
    ]
    text = "\n".join(";".join(row.split(";")[at] for at in order) for row in rows)
    found = read(text, "id title price in_stock published")
    assert found == ["3|Pull Oriel|64.90|true|false", "6|Jupe Alba|35.00|false|true"]


def test_woocommerce_in_another_order_and_an_unknown_language_is_refused(read):
    text = "Vecāks,Krājumā,Nosaukums,Veids,Redzamība\n,1,Krekls,simple,visible\n"
    with pytest.raises(InputError, match="in another order, so it is unclear what 'Krājumā' holds"):
        read(text, "id")


def test_a_feed_may_repeat_its_product_type(read):
    entry = "<item><id>{}</id><title>{}</title><product_type>Tienda</product_type><product_type>{}</product_type></item>"
    entries = entry.format(1, "Alba Gris", "Gorras") + entry.format(2, "Brava Gris", "Faldas")
    assert read(f"<rss>{entries}</rss>", "slot", "feed.xml") == ["accessory", "bottom"]


def test_a_feeds_title_and_link_are_those_of_a_size_in_stock(read):
    text = """id,item_group_id,title,link,size,availability
1,a,Dock tee (S),https://shop.example/a?v=1,S,out of stock
2,a,Dock tee (L),https://shop.example/a?v=2,L,in stock
"""
    assert read(text, "title url sizes") == ["Dock tee (L)|https://shop.example/a?v=2|L"]


@pytest.mark.parametrize(
    ("category", "titles", "flag"),
    [
        ("536", ["Linen shirt", "Wool coat", "Ankle boots"], "--column slot="),
        (
            "187",
            ["Linen shirt", "Wool coat", "Midi skirt"],
            "--column taxonomy= --column category=",
        ),
        ("187", ["Loafers", "Aurora", "Ankle boots"], None),
    ],
)
def test_one_category_for_everything_is_noted_if_the_titles_differ(write, category, titles, flag):
    rows = "".join(f"{at},{title},{category}\n" for at, title in enumerate(titles))
    path = write("feed.csv", f"id,title,google_product_category\n{rows}")
    notes = Catalog.read(path).notes
    assert [note.partition(", add ")[2] for note in notes] == [flag] * bool(flag)
    if flag:
        cured = Catalog.read(path, dict.fromkeys(re.findall(r"(\w+)=", flag), ""))
        assert cured.column("slot")[:2] == ["top", "outerwear"]
        assert not cured.notes


def test_an_inventory_is_no_catalogue(read):
    head = "Handle,Title,Option1 Name,Option1 Value,SKU"
    with pytest.raises(InputError, match="give it as --inventory"):
        read(f"{head},Location,Available (not editable)\nfen,Fen coat,Size,M,F1,Attic,0\n", "id")
    assert read(f"{head}\nfen,Fen coat,Size,M,F1\n", "id") == ["fen"]


def test_check_counts_only_the_outfits_that_it_can_use(cli, write):
    products = write("items.csv", "id,title\nA,Linen shirt\nB,Wide jeans\n")
    orders = "Name,Financial Status,Lineitem name,Lineitem sku\n#1,paid,x,A\n#1,,y,B\n#2,paid,x,A\n#2,,z,Z\n"
    assert "2 items, 1 outfit\n" in cli("check", products, "--outfits", write("o.csv", orders))[1]


def test_translated_columns_may_be_moved_and_resaved(read):
    text = (
        "ID;Typ;Regulärer Preis;Vorrätig?;Name;Veröffentlicht\n4.0;simple;49,90;0.0;Mantel;-1.0\n"
    )
    assert read(text, "id title price in_stock published") == ["4|Mantel|49.90|false|false"]


def test_a_whole_woocommerce_export_needs_no_header_that_we_know(read):
    cells = {
        **{
            "id": "5",
            "type": "simple",
            "sku": "K",
            "name": "Wool Coat",
            "published": "1",
            "is_featured": "0",
        },
        **{
            "visibility_in_catalog": "visible",
            "tax_status": "taxable",
            "in_stock": "0",
            "stock": "0",
        },
        **{
            "backorders_allowed": "0",
            "sold_individually": "0",
            "weight": "2",
            "allow_customer_reviews": "1",
        },
        **{
            "sale_price": "80",
            "regular_price": "120",
            "categories": "Coats",
            "images": "c.jpg",
            "position": "0",
        },
    }
    names = [each.name for each in _DEFAULTS if each.name not in ("gtin", "brands")]
    header = ",".join(f"ሀ{chr(0x1208 + at)}" for at in range(len(names)))
    text = f"{header}\n{','.join(cells.get(name, '') for name in names)}\n"
    assert read(text, "id title price in_stock category image") == [
        "5|Wool Coat|80.00|false|Coats|c.jpg"
    ]


def test_a_dump_of_woocommerces_api(read):
    text = "id,name,type,status,price,regular_price,main_image,categories\n6,Vole tee,variable,publish,2400,,p/6.jpg,Tees\n"
    assert read(text, "slot price image published") == ["top|2400.00|p/6.jpg|true"]


def test_magento(read):
    text = """\
sku,store_view_code,product_type,categories,name,product_online,visibility,price,base_image,qty,is_in_stock,configurable_variations
T-S-Teal,,simple,,Tern Short-S-Teal,1,Not Visible Individually,25,/t/teal.jpg,0,0,
T-S-Red,,simple,,Tern Short-S-Red,1,Not Visible Individually,25,/t/red.jpg,0,1,
T-M-Red,,simple,,Tern Short-M-Red,1,Not Visible Individually,27,/t/red.jpg,4,1,
T,,configurable,"Default Category/Men/Bottoms/Shorts,Default Category",Tern&trade; Short,1,"Catalog, Search",25,/t/t.jpg,0,1,\
"sku=T-S-Teal,size=S,color=Teal|sku=T-S-Red,size=S,color=Red|sku=T-M-Red,size=M,color=Red"
T,de,configurable,,Tern Hose,,,,,,,
B,,simple,Default Category/Gear/Bags,Bay Tote,2,"Catalog, Search",40,b.jpg,9,1,
"""
    assert read(text, "id title slot gender price in_stock published image") == [
        "T:teal|Tern™ Short|bottom|men|25.00|false|true|t/teal.jpg",
        "T:red|Tern™ Short|bottom|men|27.00|true|true|t/red.jpg",
        "B|Bay Tote|bag||40.00|true|false|b.jpg",
    ]


def test_etsy(read):
    text = """\
TITLE,DESCRIPTION,PRICE,CURRENCY_CODE,QUANTITY,TAGS,MATERIALS,IMAGE1,VARIATION 1 TYPE,VARIATION 1 NAME,VARIATION 1 VALUES,SKU
Knitted beanie,Warm.,22,EUR,0,winter_hat,alpaca,b.jpg,,,,B7
Linen top,Cool.,48,EUR,3,,linen,t.jpg,Primary color,Primary color,"Sage,Rust",
"""
    assert read(text, "id slot price in_stock image") == [
        "B7|accessory|22.00|false|b.jpg",
        "linen-top:sage|top|48.00|true|t.jpg",
        "linen-top:rust|top|48.00|true|t.jpg",
    ]


def test_merchant_variants_categories_and_odd_cells(read):
    text = """\
id;item_group_id;title;color;pattern;gender;age_group;availability;price;sale_price;sale_price_effective_date;google_product_category;link
1;G;Hob Shirt;Red;checked;male;adult;out_of_stock;$1,250;;;212;https://shop.example/1
2;G;Hob Shirt;Red;solid;female;adult;limited_availability;$640;;;212;
3;H;The Isla;;;female;infant;Распродажа;$90;$30;2001-01-01T00:00-0800/2001-01-31T00:00-0800;2271;
4;J;Top Hat;;;;;in stock;$9;;;1239;
"""
    assert read(text, "slot gender age pattern in_stock price category url", problems=1) == [
        "top|men|adult|checked|false|1250.00|Tops|https://shop.example/1",
        "top|women|adult|solid|true|640.00|Tops|",
        "dress|women|child||false|90.00|Dresses|",
        "other||adult||true|9.00||",
    ]


ATOM = """<?xml version="1.0"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry>
<id>tag:shop.example,2026:7</id><title>Hob Shirt</title><summary>Boxy</summary><link href="https://shop.example/7"/><g:id>H7</g:id>
</entry></feed>"""


@pytest.mark.parametrize("name", ["feed.atom", "feed.xml.gz"])
def test_merchant_atom_and_gzip(read, name):
    content = gzip.compress(ATOM.encode()) if name.endswith("gz") else ATOM
    assert read(content, "id description url", name) == ["H7|Boxy|https://shop.example/7"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("feed.xml", '<?xml version="1.0" encoding="latin9x"?><rss/>', "unknown encoding"),
        ("feed.csv.gz", gzip.compress(b"id,title\n1,Tee\n")[:-9], "not a whole gzip"),
        ("items.json", '{"count": 3}', "a list of objects"),
        ("items.csv", "Code X,Label\nA,Red tee\nB,Red tee\n", "--column title=label"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read_names_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        Catalog.read(write(name, content))


def test_a_packed_file_is_measured_as_it_unpacks(write):
    from goeswith.readers.text import read_bytes

    with pytest.raises(InputError, match="over the limit"):
        read_bytes(write("big.csv.gz", gzip.compress(bytes(5000))), limit=1000)


def test_usual_headers_are_recognised_and_named(read, cli, tmp_path):
    text = """\
sku,gender,masterCategory,articleType,baseColour,productDisplayName,images,Price (EUR),availability,status
7,Women,Apparel,Kurtas,Teal,Fernhill Teal,"[""a.jpg"",""b.jpg""]","19,90",out of stock,draft
"""
    assert read(text, "id slot gender color title image price in_stock published") == [
        "7|top|women|Teal|Fernhill Teal|a.jpg|19.90|false|false"
    ]
    assert "'productDisplayName' as title" in cli("check", tmp_path / "products.csv")[1]
    assert read(text, "published", columns={"published": ""}) == [""]


def test_a_missing_column_gets_its_flag(cli, write):
    out = cli("check", write("items.csv", "id,Label,Shot\n1,Red tee,a.jpg\n"))[1]
    assert ("--column title=label" in out, "--column image=shot" in out) == (True, True)


def test_a_table_with_a_row_for_each_size(read):
    text = "Handle,Artikelnummer,Produktname,Variant,Bestand\nw,1,Woman Jeans,nero / 27,0\nw,2,Woman Jeans,nero / 28,1\nw,3,Woman Jeans,blu / 27,0\n"
    assert read(text, "id in_stock sizes skus") == ["w:nero|true|28|1|2", "w:blu|false||3"]


@pytest.mark.parametrize("name", ["in_stock", "published"])
def test_no_word_for_no_shows_its_item(read, name):
    known = [
        "Sold-out",
        "not available",
        "épuisé",
        "0 pcs",
        "Not in stock",
        "hidden",
        "Private",
        "pending",
    ]
    text = f"id,title,{name}\n" + "".join(
        f"{n},Tee,{w}\n" for n, w in enumerate([*known, "-", "none", "maybe"])
    )
    assert set(read(text, name, problems=3)) == {"false"}
    assert read(f"id,title,{name}\n1,Tee,12 pcs\n2,Tee,InStock\n3,Tee,\n", name) == [
        "true",
        "true",
        "",
    ]


def test_one_odd_row_never_refuses_a_catalogue(read):
    text = f"id,title\n1,silk, red\n2,{'x' * 200_000}\n3,Tee\n"
    assert read(text, "id", problems=2) == ["2", "3"]


def test_half_a_letter_costs_only_itself(read):
    cut = "id,title,color\n1,Veste rayée,écru\n2,Jupe plissée,doré".encode()[:-1]
    assert read(cut, "title", problems=1) == ["Veste rayée", "Jupe plissée"]
    assert read('{"id":1,"title":"\\ud83e coat"}\n', "title slot", "items.jsonl") == [
        "coat|outerwear"
    ]
