import json

import pytest
from helpers import photo, read_rows

from goeswith import Catalog, Outfits, train


@pytest.fixture
def imported(cli, tmp_path):
    def run(kind, *options, inside=""):
        out = tmp_path / "out"
        assert cli("import", kind, tmp_path / "release" / inside, "--out", out, *options)[0] == 0
        catalog = Catalog.read(out / "items.csv")
        outfit_rows, problems = Outfits.read(out / "outfits.csv").match(catalog)
        assert problems == []
        looks = [
            (" ".join(sorted(catalog.ids[row] for row in look)), s)
            for look, s in zip(outfit_rows.looks, outfit_rows.splits, strict=True)
        ]
        questions = {
            path.stem: [list(row.values()) for row in read_rows(path)]
            for path in out.glob("questions/*.csv")
        }
        return (
            {item_id: catalog.item(row) for item_id, row in catalog.row_of.items()},
            looks,
            questions,
        )

    return run


def test_mango(write, imported):
    write(
        "release/datathon/dataset/product_data.csv",
        "cod_modelo_color,des_color_specification_esp,des_agrup_color_eng,des_fabric,des_product_type,des_filename\n"
        "1-99,NEGRO,GREY,J-JEANS,Jeans,datathon/images/2019_1_99.jpg\n"
        "2-OR,ORO,WHITE,C-COMPLEMENTOS,Earrings,datathon/images/2023_2_OR.jpg\n",
    )
    write(
        "release/datathon/dataset/outfit_data.csv", "cod_outfit,cod_modelo_color\n1,1-99\n1,2-OR\n"
    )
    write("release/datathon/images/2019_1_99.jpg", photo())
    items, looks, _ = imported("mango")
    assert [(i["title"], i["slot"], i["cohort"], "image" in i) for i in items.values()] == [
        ("black denim jeans", "bottom", "2019", True),
        ("gold earrings", "accessory", "2023", False),
    ]
    assert looks == [("1-99 2-OR", "train")]


@pytest.mark.parametrize("header", ["", "top,bottom\n"])
def test_fashionvc_keeps_its_slots_and_its_split(write, imported, header):
    write("release/top.txt", "1\twool coat\tWomen>Outerwear>Coats\n2\ttee\n")
    write("release/bottom.txt", "7\tred dress\tWomen>Dresses\n8\tjeans\n9\tskirt\n")
    write("release/gnd_top_bottom_pairs.csv", f"{header}1,7\n2,8\n")
    items, looks, _ = imported("fashionvc")
    assert (items["1"]["slot"], items["1"]["category"], items["7"]["slot"]) == (
        "top",
        "Coats",
        "bottom",
    )
    assert [look for look, _ in looks] == ["1 7", "2 8"]
    for split, lines in {
        "train": "1.0\t7.0\t9.0\n1.0\t7.0\t8.0",
        "valid": "1.0\t9.0\t8.0",
        "test": "2.0\t8.0\t7.0\n2.0\t8.0\t9.0",
    }.items():
        write(f"release/{split}_ijk_shuffled_811.txt", lines)
    _, looks, questions = imported("fashionvc")
    assert looks == [("1 7", "train"), ("1 9", "valid"), ("2 8", "test")]
    assert questions["test"] == [["2", "8", "7", "9"]]


def test_fashionvc_as_its_authors_repositories_hold_it(write, imported):
    for split, line in {
        "train": "1.0 7.0 8.0",
        "valid": "2.0 7.0 8.0",
        "test": "2.0 8.0 7.0",
    }.items():
        write(f"release/AKD-DBPR/data/exp_id/{split}_ijk_shuffled_811.txt", line)
    for slot, (ids, texts) in {
        "top": ("1.0\n2.0", "coat\ntee"),
        "bottom": ("7\n8", "red dress \njeans\n"),
    }.items():
        write(f"release/AKD-DBPR/data_process/processed_text/{slot}_id.txt", ids)
        write(f"release/AKD-DBPR/data_process/processed_text/{slot}_text.txt", texts)
    write("release/PAICM/data/item_category.txt", "7\tDay Dresses\n")
    write("release/photos/top/1.jpg", photo())
    items, looks, _ = imported("fashionvc")
    assert [items["7"][name] for name in ("slot", "title", "category")] == [
        "bottom",
        "red dress",
        "Day Dresses",
    ]
    assert (looks[0], "image" in items["1"]) == (("1 7", "train"), True)


def test_expfashion_and_sampling(write, imported):
    write(
        "release/files/traindata_unique_1.csv",
        "tshirt,positive_pant\n" + "".join(f"t{n},p{n}\n" for n in range(9)),
    )
    write("release/files/testdata_x.csv", "tshirt,positive_pant,neg_1\nt0,p1,p5\n")
    write("release/img/t0.jpg", photo())
    items, looks, questions = imported("expfashion")
    assert (len(looks), looks[-1], questions) == (
        10,
        ("p1 t0", "test"),
        {"test": [["t0", "p1", "p5"]]},
    )
    assert [item_id for item_id, item in items.items() if "image" in item] == ["t0"]
    items, sampled, _ = imported("expfashion", "--sample", 3)
    assert (len(sampled), len(items) <= 7, set(sampled) < set(looks)) == (3, True, True)


def test_polyvore_and_its_compatibility_test(write, imported, tmp_path):
    kinds = {"1": "tops", "2": "bottoms", "3": "all-body", "4": "jewellery", "5": "jewellery"}
    write(
        "release/polyvore_item_metadata.json",
        json.dumps(
            {i: {"url_name": f"nice {k}", "semantic_category": k} for i, k in kinds.items()}
        ),
    )
    for split, sets in {"train": {"a": "12", "b": "34"}, "test": {"c": "34", "d": "15"}}.items():
        outfits = [
            {"set_id": s, "items": [{"item_id": i, "index": n} for n, i in enumerate(own, 1)]}
            for s, own in sets.items()
        ]
        write(f"release/disjoint/{split}.json", json.dumps(outfits))
    write(
        "release/disjoint/fill_in_blank_test.json",
        json.dumps([{"question": ["c_1"], "blank_position": 2, "answers": ["d_2", "c_2"]}]),
    )
    write("release/disjoint/compatibility_test.txt", "1 c_1 c_2\n0 c_1 d_2\n")
    items, looks, questions = imported("polyvore", inside="disjoint")
    assert [item["slot"] for item in items.values()] == [
        "top",
        "bottom",
        "dress",
        "accessory",
        "accessory",
    ]
    assert looks[2:] == [("3 4", "test"), ("1 5", "test")]
    assert questions == {
        "test_fill_in_the_blank": [["3", "4", "5"]],
        "test_compatibility": [["1", "3 4"], ["0", "3 5"]],
    }
    stylist = train(tmp_path / "out/items.csv", tmp_path / "out/outfits.csv", model="pop")
    figures = stylist.evaluate(tmp_path / "out/questions/test_compatibility.csv")
    assert (figures["auc"], figures["questions"]) == (1, 2)


def test_the_wrong_folder_says_what_is_missing(cli, tmp_path):
    status, _, error = cli("import", "mango", tmp_path, "--out", tmp_path / "out")
    assert (status, "no product_data.csv" in error) == (2, True)
