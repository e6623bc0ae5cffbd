import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Catalog, InputError
from goeswith.catalog import values
from goeswith.readers.output import as_text, without_guard, write_table
from goeswith.readers.tables import read_table

CLEAN = 'id,slot,title,price,in_stock\n007,top,"Café blouse, silk",19.90,yes\n8,bottom,Jeans,1299.00,no\n'
SEMICOLONS = "id;slot;title;price;in_stock\n007;top;Café blouse, silk;19,90;yes\n8;bottom;Jeans;1.299,00;no\n"
EXPECTED = {
    "id": ["007", "8"],
    "slot": ["top", "bottom"],
    "title": ["Café blouse, silk", "Jeans"],
    "price": ["19.90", "1299.00"],
    "in_stock": ["true", "false"],
}
SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "Windows-1252": SEMICOLONS.replace("19,90", "19,90 €").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a title and empty rows": "Spring list, 2026\r\n;;;;\r\n"
    + SEMICOLONS.replace("\n", "\r\n;;;;\r\n\r\n"),
    "Excel's separator line": "sep=;\n" + SEMICOLONS,
    "other headers and labels": CLEAN.replace(
        "id,slot,title,price,in_stock", " ID ,Slot,NAME,Price,In Stock"
    )
    .replace("top", "Tops")
    .replace("yes", "TRUE"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "a sum line": CLEAN + "Total,,,1318.90,\n",
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "a repeated header": CLEAN + CLEAN.splitlines()[0],
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(write, form):
    catalog = Catalog.read(write("items.csv", SAVED_AS[form]))
    assert {name: catalog.columns[name] for name in EXPECTED} == EXPECTED
    guessed = [problem for problem in catalog.problems if "is not Unicode" in problem.message]
    assert catalog.problems == guessed
    assert len(guessed) == (form == "Windows-1252")


@pytest.mark.parametrize("suffix", ["xlsx", "jsonl", "parquet"])
def test_typed_formats_give_the_same_text(tmp_path, suffix):
    path = tmp_path / f"items.{suffix}"
    rows = [
        ["007", "top", "Café blouse, silk", 19.9, True],
        ["8", "bottom", "Jeans", 1299.0, False],
    ]
    if suffix == "xlsx":
        from openpyxl import Workbook

        book = Workbook()
        book.active.append(["Notes"])
        sheet = book.create_sheet()
        for row in (["Spring"], [], list(EXPECTED), [7, *rows[0][1:]], [8.0, *rows[1][1:]]):
            sheet.append(row)
        sheet["A4"].number_format = "000"
        book.save(path)
    else:
        write_table(path, list(EXPECTED), rows)
    assert Catalog.read(path).columns.items() >= EXPECTED.items()


@given(
    cells=st.lists(
        st.text(st.characters(categories=["L", "N", "P"], include_characters=' \n"')).map(
            str.strip
        ),
        min_size=1,
        max_size=6,
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cells_survive(write, cells, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["id", "title"], *enumerate(cells)])
    table = read_table(write("t.csv", text.getvalue().encode(encoding)), {"id", "title"})
    assert [row["title"] for _, row in table.rows] == cells


@given(
    content=st.binary(max_size=200),
    suffix=st.sampled_from(["csv", "xlsx", "jsonl", "parquet", "xml", "json", "csv.gz"]),
)
def test_any_bytes_give_a_catalogue_or_a_message_naming_the_file(write, content, suffix):
    path = write(f"junk.{suffix}", b"id,title\n" * (len(content) % 2) + content)
    try:
        outcome = Catalog.read(path).file
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("1,Red tee\n2,Blue jeans\n", "add a header row"),
        ('id,title\n1,a\n2,"b\n3,c\n', "row 3: a quotation mark"),
        ("id,title\n1,silk, red\n", "row 2: it has more cells"),
    ],
    ids=range(4),
)
def test_a_broken_table_names_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        Catalog.read(write("items.csv", content))


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        ("19.99 EUR", 19.99),
        ("$1,299.50", 1299.5),
        ("1 299,50 €", 1299.5),
        ("CHF 1'299.50", 1299.5),
        ("1.234.567", 1234567),
        ("0,500", 0.5),
        ("Rs. 45", 45),
        ("45,-", 45),
        ("1.99E+01", 19.9),
        ("１９.９", 19.9),
    ],
)
def test_prices(cell, amount):
    assert values.number(cell) == amount


@pytest.mark.parametrize("cell", ["#DIV/0!", "2 for 30", "1,2,3", "10%", "inf"])
def test_what_is_no_price_is_refused(cell):
    with pytest.raises(InputError, match="not a number"):
        values.number(cell)


@pytest.mark.parametrize("title", ["Naë Rävî-Suçdötö", "<meta charset=windows-1252> é"])
def test_valid_utf8_is_never_taken_for_windows_1252(write, title):
    filler = "".join(f"{n},Plain cotton shirt with a narrow collar\n" for n in range(9))
    assert (
        Catalog.read(write("items.csv", f"id,title\nx,{title}\n{filler}")).columns["title"][0]
        == title
    )


def test_an_ambiguous_price_is_settled_by_its_column_or_reported(write):
    assert Catalog.read(write("a.csv", "id;price\na;1.299\nb;9,50\n")).columns["price"] == [
        "1299.00",
        "9.50",
    ]
    catalog = Catalog.read(write("b.csv", "id;price\na;1.299\nb;10-20\n"))
    assert catalog.columns["price"] == ["", ""]
    assert [(p.row, "thousands" in p.message) for p in catalog.problems] == [(2, True), (3, False)]


@given(st.text("=+-@'\t a1."))
def test_a_guarded_cell_is_no_formula_and_reads_back(cell):
    guarded = as_text(cell)
    assert without_guard(guarded) == cell
    assert not guarded.startswith(("=", "+", "@", "\t"))


def test_check_reports_counts_and_every_problem_with_its_row(cli, write):
    write("photos/a.png", b"not a photo")
    items = write(
        "items.csv",
        "id,slot,title,image\na,top,Tee,photos\\a.png\na,top,Again,\n\nb,sofa,Skirt,\nc,shoes,,\n,top,No id,\n",
    )
    outfits = write("outfits.csv", "top,bottom,shoes\na,b,zz\n")
    status, out, _ = cli("check", items, "--outfits", outfits, "--json")
    report = json.loads(out)
    assert (status, report["items"], report["outfits"]) == (0, 3, 1)
    assert report["slots"] == {"top": 1, "bottom": 1, "shoes": 1}
    found = [(problem["row"], problem["id"]) for problem in report["problems"]]
    assert found == [(2, "a"), (3, "a"), (5, "b"), (6, "c"), (7, ""), (2, "zz")]
    assert "not a photo" in report["problems"][0]["message"]


def test_columns_can_be_mapped(write):
    path = write("items.csv", "Article No.,id,Label\nA1,9,Wool coat\n")
    catalog = Catalog.read(path, {"id": "article no.", "title": "Label"})
    assert (catalog.ids, catalog.columns["slot"]) == (["A1"], ["outerwear"])


def test_a_query_cell_splits_into_ids_that_may_hold_spaces():
    catalog = Catalog({"id": ["red", "red dress", "dress 2", "bag"]})
    assert catalog.rows_in("red dress") == [1]
    assert catalog.rows_in("red dress 2 bag") == [0, 2, 3]
    with pytest.raises(InputError, match="'hat'"):
        catalog.rows_in("bag hat")


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1252", "Men’s crème shirt – £25"),
        ("cp1252", "Camisa de niño, color añil"),
        ("cp1252", "Weiße Bluse in Größe M"),
        ("cp1251", "Рубашка в полоску, синяя"),
        ("gbk", "蓝色条纹衬衫"),
    ],
)
def test_a_spreadsheets_own_encoding_is_read(write, encoding, title):
    text = f"id;title\n1;{title}\n2;{title}\n"
    assert Catalog.read(write("items.csv", text.encode(encoding))).column("title") == [title] * 2


def test_a_row_that_ends_in_a_nul_is_kept(read):
    assert read("id,title,note\n1,Linen shirt,algodón\0\n2,Wide jeans,\n", "id") == ["1", "2"]


def test_an_accent_far_into_a_file_is_read(write):
    text = "id,title\n" + "".join(f"{n},{'plain tee ' * 30}\n" for n in range(900)) + "x,rayée\n"
    assert Catalog.read(write("items.csv", text)).column("title")[-1] == "rayée"
