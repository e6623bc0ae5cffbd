import pytest

from goeswith import Catalog, Outfits

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,\
Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,Variant Image,Status
tee,Plain Tee,<p>Soft &amp; light</p>,Acme,,women,TRUE,Size,S,COLOUR,Sky Blue,T-BS,shopify,0,deny,18,a.png,,active
tee,,,,,,,,M,,Sky Blue,T-BM,shopify,4,deny,20,b.png,blue.png,
tee,,,,,,,,S,,Red,T-RS,shopify,-1,deny,20,,,
tee,,,,,,,,,,,,,,,,c.png,,
mac,Mac,,Acme,men's coats & jackets,,TRUE,Title,Default Title,,,M-1,,0,deny,90,,,draft
jeans,Jeans,,Acme,,,TRUE,Title,Default Title,,,J-1,shopify,0,continue,50,,,active
"""
NEWER_HEADERS = (
    "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Option1 name,"
    "Option1 value,Option2 name,Option2 value,SKU,Inventory tracker,Inventory quantity,"
    "Continue selling when out of stock,Price,Product image URL,Variant image URL,Status\n"
)
WOO = """\
ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Sale price,Regular price,Categories,\
Images,Parent,Cross-sells,Attribute 1 name,Attribute 1 value(s)
1,variable,tee,Tee,1,visible,1,,,Men > Tshirts,"a.png, b.png",,"id:5, cap",Color,"Red, Blue"
2,variation,tee-r,Tee - Red,1,visible,0,,20,,r.png,tee,,Color,Red
3,variation,tee-b,Tee - Blue,1,visible,backorder,15,20,,,id:1,,Color,Blue
5,simple,,Chinos,-1,visible,1,,40,Clothing,,,,,
6,simple,cap,Cap,1,hidden,1,,9,Accessories,,,,,
7,"simple, virtual",,Shirt design,1,visible,1,,5,,,,,,
"""
MERCHANT = [
    {
        "id": "s1",
        "item_group_id": "skirt",
        "title": "Aurora",
        "color": "Black",
        "price": "29.99 EUR",
        "availability": "out of stock",
    },
    {
        "id": "s2",
        "item_group_id": "skirt",
        "title": "Aurora",
        "color": "Black",
        "price": "19.99 EUR",
        "availability": "in_stock",
    },
]
ORDERS = """\
Name,Email,Cancelled at,Lineitem name,Lineitem sku,Billing Name
#1,secret@example.com,,Plain Tee - M / Sky Blue,T-BM,Secret Customer
#1,secret@example.com,,Jeans,,
#2,secret@example.com,2026-01-02,Plain Tee,T-RS,Secret Customer
#2,secret@example.com,,Mac,M-1,
#3,secret@example.com,,Plain Tee - S / Red,,Secret Customer
#3,secret@example.com,,Mac,M-1,
#3,secret@example.com,,Sticker,X-9,
"""


def cells(catalog, *names):
    return list(zip(*map(catalog.column, names), strict=True))


def looks(catalog, outfits):
    outfit_rows, problems = outfits.match(catalog)
    return [[catalog.ids[row] for row in look] for look in outfit_rows.looks], problems


@pytest.mark.parametrize(
    "text", [SHOPIFY, NEWER_HEADERS + SHOPIFY.partition("\n")[2]], ids=["older", "newer"]
)
def test_shopify(write, tmp_path, text):
    catalog = Catalog.read(write("products.csv", text))
    assert cells(catalog, "id", "slot", "gender", "price", "in_stock", "published", "skus") == [
        ("tee:sky-blue", "top", "women", "20.00", "true", "true", "T-BS|T-BM"),
        ("tee:red", "top", "women", "20.00", "false", "true", "T-RS"),
        ("mac", "outerwear", "men", "90.00", "true", "false", "M-1"),
        ("jeans", "bottom", "", "50.00", "true", "true", "J-1"),
    ]
    assert catalog.column("image")[:2] == [str(tmp_path / "blue.png"), str(tmp_path / "a.png")]
    assert catalog.column("description")[1] == "Soft & light"


def test_woocommerce_and_its_cross_sells(write):
    path = write("products.csv", WOO)
    catalog = Catalog.read(path)
    assert cells(catalog, "id", "slot", "gender", "price", "in_stock", "published") == [
        ("1:red", "top", "men", "20.00", "false", "true"),
        ("1:blue", "top", "men", "15.00", "true", "true"),
        ("5", "bottom", "", "40.00", "true", "false"),
        ("6", "accessory", "", "9.00", "true", "false"),
        ("7", "other", "", "5.00", "true", "true"),
    ]
    assert looks(catalog, Outfits.read(path))[0] == [
        ["1:red", "5"],
        ["1:blue", "5"],
        ["1:red", "6"],
        ["1:blue", "6"],
    ]


@pytest.mark.parametrize("suffix", ["tsv", "xml"])
def test_google_merchant(write, suffix):
    rows = [
        row | {"google_product_category": "Apparel and Accessories > Clothing > Skirts"}
        for row in MERCHANT
    ]
    text = "\n".join("\t".join(row) for row in (rows[0], *(row.values() for row in rows)))
    if suffix == "xml":
        entries = (
            "".join(f"<g:{name}>{cell}</g:{name}>" for name, cell in row.items()) for row in rows
        )
        items = "".join(f"<item>{entry}</item>" for entry in entries)
        text = f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'
    catalog = Catalog.read(write(f"feed.{suffix}", text))
    assert cells(catalog, "id", "slot", "price", "in_stock", "skus") == [
        ("skirt:black", "bottom", "19.99", "true", "s1|s2")
    ]


def test_orders_are_outfits(write):
    found, problems = looks(
        Catalog.read(write("products.csv", SHOPIFY)), Outfits.read(write("orders.csv", ORDERS))
    )
    assert found == [["tee:sky-blue", "jeans"], ["tee:red", "mac"]]
    assert [(problem.row, problem.id) for problem in problems] == [(8, "X-9")]


def test_no_customer_reaches_the_model_or_a_message(cli, write, tmp_path):
    products, orders = write("products.csv", SHOPIFY), write("orders.csv", ORDERS)
    status, *printed = cli(
        "train", products, "--outfits", orders, "--model", "pop", "--out", tmp_path / "model"
    )
    refused = cli("check", orders)
    assert (status, refused[0]) == (0, 2)
    stored = b"".join(
        path.read_bytes() for path in (tmp_path / "model").rglob("*") if path.is_file()
    )
    assert b"T-BM" in stored
    assert b"secret" not in (stored + "".join([*printed, *refused[1:]]).encode()).lower()
