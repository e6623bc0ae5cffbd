"""Photos of people: their pieces, as queries, as garments and as a lookbook."""

import io
import json
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import FIGURE, PAINTS, client, figure, ids, photo, serving, shop_rows
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

import goeswith
from goeswith import InputError, Stylist
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import Outfit, OutfitList, Piece
from goeswith.catalog.slots import SLOTS
from goeswith.cutouts.pieces import are_an_outfit, pieces_in, shown
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, FeatureSpec, PhotoEncoderSpec
from goeswith.readers import photos
from goeswith.training.lookbook import Lookbook, renamed

pytestmark = pytest.mark.usefixtures("painted_people")
WORN = ["top", "bottom", "shoes"]


def as_file(picture, kind="PNG", **options):
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def has_skin(content):
    pixels = np.asarray(photos.decode(content, 448)).astype(int)
    return (abs(pixels - PAINTS["skin"]).sum(2) < 40).mean() > 0.005


@pytest.mark.parametrize(
    ("kind", "scale"), [("JPEG", 1), ("JPEG", 8), ("PNG", 8), ("TIFF", 1), ("WEBP", 1)]
)
def test_boxes_are_in_the_upright_photos_own_pixels(stylist, kind, scale):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    lying = figure().resize((300 * scale, 400 * scale), 0).rotate(90, expand=True)
    found = stylist.pieces(
        as_file(lying, kind, exif=exif, quality=95)
        if kind != "TIFF"
        else as_file(lying, kind, exif=exif)
    )
    assert [piece["slot"] for piece in found] == WORN
    for piece in found:
        assert np.divide(piece["box"], scale) == pytest.approx(FIGURE[piece["slot"]], abs=4)


@given(left=st.integers(0, 500), top=st.integers(0, 300))
def test_a_figure_is_found_wherever_it_stands_and_a_passer_by_is_not(left, top):
    scene = Image.new("RGB", (900, 700), PAINTS["backdrop"])
    scene.paste(figure(), (left, top))
    scene.paste(figure().resize((90, 120), 0), (805, 0))
    boxes = [np.multiply(piece.box, scene.size * 2) for piece in pieces_in(scene)]
    assert np.array(boxes) == pytest.approx(
        np.add([FIGURE[s] for s in WORN], (left, top) * 2), abs=5
    )


@pytest.mark.parametrize(
    ("picture", "slots"),
    [
        (figure(skin=None), []),  # Laid out on a bed.
        (figure().crop((0, 0, 300, 215)), []),  # A top for sale.
        (figure().crop((0, 0, 300, 320)), ["top", "bottom"]),
        (figure(top=None, bottom=None, dress=(100, 70, 200, 340)), ["dress", "shoes"]),
        (figure(top=None, dress=(100, 70, 200, 290)), ["dress", "shoes"]),
        (figure(bottom=None, other=FIGURE["bottom"]), WORN),  # Leggings.
    ],
)
def test_only_a_whole_outfit_is_split(picture, slots):
    found = shown(pieces_in(picture))
    assert [SLOTS[piece.slot] for piece in found] * are_an_outfit(found) == slots


def test_the_likest_items_are_of_the_slot_and_on_offer(cli, trained, stylist, write):
    status, out, _ = cli(
        "pieces", trained, write("a.png", as_file(figure())), "--json", "--where", "price<60"
    )
    items = {item["id"]: item for item in stylist.items()}
    for piece in json.loads(out)["pieces"]:
        assert len(piece["alike"]) == 5
        assert {
            (items[i]["slot"], items[i]["in_stock"], items[i]["price"] < 60) for i in piece["alike"]
        } == {(piece["slot"], True, True)}
    assert status == 0


def test_an_outfits_photo_is_judged_and_completed(stylist):
    verdict = stylist.judge(images=figure())
    assert ids(verdict["items"]) == [f"photo-{slot}" for slot in WORN]
    assert (verdict["weakest"] in ids(verdict["items"]), verdict["faults"]) == (True, [])
    assert {m["slot"] for m in stylist.recommend(images=figure())} == {
        "outerwear",
        "bag",
        "accessory",
    }
    assert set(ids(verdict["items"])) <= set(ids(stylist.outfit(images=figure())[0]["items"]))


def test_a_piece_is_picked_dismissed_or_displaced(stylist):
    def asked(*items, **options):
        return ids(stylist.query(items, figure(), **options).items())

    assert asked(slot="bottom") == asked(dismiss=["top", "shoes"]) == ["photo"]
    assert asked(dismiss="top") == ["photo-bottom", "photo-shoes"]
    assert asked("red dress") == ["red dress", "photo-shoes"]
    picked = stylist.query(images=figure(), slot="bottom").new_items[0].thumbnail
    assert not has_skin(picked)
    assert has_skin(stylist.query(images=figure(), slot="bag").new_items[0].thumbnail)
    rest = stylist.query(images=figure(), dismiss="shoes")
    assert stylist.recommend(images=figure(), slot="shoes") == stylist.recommend(rest, slot="shoes")
    with pytest.raises(InputError, match="--query-slot picks one"):
        stylist.worth(images=figure())


def test_an_upload_leaves_nothing_on_disk(model):
    def files():
        return {
            path for root in (model, Path(os.environ["GOESWITH_CACHE"])) for path in root.rglob("*")
        }

    with serving(model, read_only=True) as address, client(address) as api:
        api.post("/api/recommend/photo", content=photo())  # Fills the encoder's own caches.
        before, upload = files(), as_file(figure(size=(301, 400)))
        seen = api.post("/api/pieces/photo?k=2", content=upload).json()
        assert len(api.post("/api/score/photo", content=upload).json()["items"]) == 3
        assert (seen["size"], len(seen["items"]), files()) == ([301, 400], 6, before)


def test_an_outfit_is_added_as_its_pieces_with_no_face(model):
    added = goeswith.add(model, figure())
    assert [item["slot"] for item in Stylist.load(model).items() if item["id"] in added] == WORN
    assert [has_skin(p.read_bytes()) for p in (model / "userdata/garments").iterdir()] == [
        False
    ] * 3


def test_a_lookbook_teaches_and_stays_out_of_the_catalogue(cli, sample, tiny, write, tmp_path):
    for number in range(3):
        write(f"looks/{number}.png", as_file(figure(size=(300 + number, 400))))
    write("looks/copy.png", as_file(figure()))
    write("looks/flat.png", photo())
    write("looks/broken.jpg", b"not a photo")
    out, settings = tmp_path / "model", tiny | {"epochs": 1}
    stylist = goeswith.train(sample / "items.csv", tmp_path / "looks", out, settings=settings)
    problems = {Path(p.file).name: p.message for p in stylist.encoded.catalog.problems}
    assert ("nobody wears" in problems["flat.png"], "damaged" in problems["broken.jpg"]) == (
        True,
        True,
    )

    assert stylist.trained.facts["outfits"] == {"train": 3}
    assert len(stylist.items()) == len(shop_rows(sample))
    goeswith.index(sample / "items.csv", out, source=out).like(["top-001", "bottom-002"])
    assert len(goeswith.teach(out).trained.history.looks) == 4


def test_a_lookbook_with_no_outfit_is_refused_with_the_cause(sample, tiny, write):
    with pytest.raises(InputError, match="nobody wears a whole outfit"):
        goeswith.train(sample / "items.csv", write("looks/a.png", photo()).parent, settings=tiny)


def test_a_lookbooks_piece_counts_as_the_item_that_it_plainly_is():
    names = ["red top", "blue top", "worn-a-top", "worn-b-top", "worn-c-top"]
    cells = {"id": names, "slot": ["top"] * 5, "color": ["red", "blue", "red", "red", "green"]}
    vectors = np.array([[1, 0], [0, 1], [0.99, 0.14], [0.6, 0.8], [1, 0]], np.float16)
    spec = FeatureSpec(PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER))
    data = SimpleNamespace(catalog=ItemTable(cells), features={"photo": vectors}, spec=spec)
    outfits = OutfitList([Outfit([Piece(0, name) for name in names[2:]])])
    item_of = Lookbook(dict.fromkeys(names[2:], b"")).recognised(data)
    [outfit] = renamed(outfits, item_of).outfits
    assert [piece.reference for piece in outfit.pieces] == ["red top", *names[3:]]
