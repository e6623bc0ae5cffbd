"""Cut-outs and flat lays. The network itself is tested with the real encoders."""

import io

import numpy as np
import pytest
from helpers import PAINTS, client, figure, ids, labels_by_paint, photo, serving
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from goeswith import InputError, Stylist, add, index, replace_photo
from goeswith.catalog.slots import ACCESSORY, BOTTOM, OUTERWEAR, SHOES, SLOTS, TOP
from goeswith.cutouts.pictures import cutout_of
from goeswith.looks.flat_lay import FROM_THE_BODY, Shape, places
from goeswith.readers import photos


def disc(color="red", kind="PNG", **options):
    """On a clear ground whose hidden colour is green."""
    picture = Image.new("RGBA", (200, 100), (0, 255, 0, 0))
    ImageDraw.Draw(picture).ellipse((20, 20, 80, 80), color)
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


@pytest.fixture
def wardrobe(trained, write, tmp_path):
    rows = [
        {"id": "clear", "slot": "top", "image": write("clear.png", disc())},
        {"id": "opaque", "slot": "bottom", "image": write("opaque.png", photo(mode="RGBA"))},
    ]
    return index(rows, tmp_path / "model", source=trained)


def is_the_disc(picture):
    alpha = Image.open(io.BytesIO(disc())).getchannel("A")
    return picture.mode == "RGBA" and picture.getchannel("A").tobytes() == alpha.tobytes()


def test_a_photo_s_own_transparency_is_used_however_it_comes(wardrobe):
    assert is_the_disc(wardrobe.cutout("clear"))
    assert wardrobe.cutout("opaque").getextrema()[3] == (255, 255)
    [added] = add(wardrobe.folder, disc("blue", "WEBP", lossless=True), "shoes")
    replace_photo(wardrobe.folder, "opaque", disc("yellow"))
    stylist = Stylist.load(wardrobe.folder)
    assert all(is_the_disc(stylist.cutout(each)) for each in ("clear", "opaque", added))
    assert stylist.cutout("clear", close=True).size == (67, 67)


def test_any_other_comment_is_dropped_with_the_metadata():
    for comment in (b"taken at home", b"\x89PNG, taken at home"):
        small = photos.thumbnail(photo(kind="JPEG", comment=comment))
        assert (b"home" in small, photos.transparency(small)) == (False, b"")


def test_the_original_comes_back_and_stays_until_that_is_undone(wardrobe, tmp_path):
    before, stamp = wardrobe.picture(["clear", "opaque"]).tobytes(), wardrobe.photos_stamp
    wardrobe.correct("clear", fields={"show_original": "yes"})
    assert wardrobe.picture(["clear", "opaque"]).tobytes() != before
    assert wardrobe.photos_stamp != stamp
    rows = [{"id": "renamed", "slot": "top", "image": tmp_path / "clear.png"}]
    again = index(rows, wardrobe.folder, source=wardrobe.folder)
    assert again.cutout("renamed").getextrema()[3] == (255, 255)
    assert again.description("renamed")["has_cutout"]
    again.undo()
    assert is_the_disc(again.cutout("renamed"))


def test_the_command_writes_over_no_photo(cli, wardrobe, tmp_path, caplog):
    def run(item, name):
        return cli("cutout", wardrobe.folder, "--item", item, "--out", tmp_path / name)

    assert run("opaque", "out.png")[0] == 0
    assert run("clear", "out.png")[0] == 0
    assert is_the_disc(Image.open(tmp_path / "out.png"))
    assert run("clear", "clear.png")[0] == run("clear", "out.jpg")[0] == run("no", "x.png")[0] == 2
    assert (tmp_path / "clear.png").read_bytes() == disc()


def test_the_routes_give_the_cut_out_and_both_grounds(wardrobe):
    with serving(wardrobe.folder) as address, client(address) as api:
        shown = Image.open(io.BytesIO(api.get("/api/cutout?id=clear").content))
        assert (shown.getpixel((0, 0))[3], shown.getpixel((33, 33))[3]) == (0, 255)
        light, dark = (
            Image.open(io.BytesIO(api.get(f"/api/picture?item=clear&theme={each}").content))
            for each in ("light", "dark")
        )
    assert min(light.getpixel((0, 0))) > 200 > 100 > max(dark.getpixel((0, 0)))
    with pytest.raises(InputError, match="light or dark"):
        wardrobe.picture(ids(wardrobe.items()), theme="pink")


def worn(picture, slot):
    """With outlines and labels that follow the paint."""
    labels = labels_by_paint(picture, (), picture.size).argmax(2)
    bands = [255 * (labels == TOP + 1), 255 * (labels == BOTTOM + 1), labels]
    outline = photos.encode(Image.fromarray(np.dstack(bands).astype(np.uint8)), "PNG")
    return cutout_of(photos.encode(picture, "JPEG"), outline, slot)


def test_a_worn_piece_is_cut_out_or_else_cropped_and_the_face_is_erased():
    crossed = figure()
    crossed.paste(PAINTS["skin"], (100, 120, 200, 140))
    whole, crop = worn(figure(), TOP), worn(crossed, TOP)
    assert (whole.is_outlined, whole.picture.getbbox()) == (True, (100, 70, 200, 190))
    assert (crop.is_outlined, crop.picture.getpixel((150, 130))[3]) == (False, 255)
    assert not any(np.asarray(each.picture)[:70].any() for each in (whole, crop))
    assert worn(crossed, BOTTOM).picture.getbbox() == (110, 190, 190, 340)
    assert worn(figure(), ACCESSORY) is None


def block(slot, width, height, is_outlined=True):
    return Shape(slot, Image.new("L", (width, height), 255), is_outlined)


def test_pieces_have_believable_sizes_whatever_their_photos_are():
    coat, shirt = block(OUTERWEAR, 100, 160), block(TOP, 400, 440)
    for trousers in (block(BOTTOM, 40, 100), block(BOTTOM, 170, 425)):
        top, outer, long, shoes = places([shirt, coat, trousers, block(SHOES, 440, 400)])
        assert shoes.width < top.width < outer.height < long.height
        assert outer.left < top.left < outer.left + outer.width
    assert places([shirt, block(BOTTOM, 400, 350)])[1].height < long.height / 2


SIDES = st.integers(1, 448)


@given(st.lists(st.tuples(st.integers(0, len(SLOTS) - 1), SIDES, SIDES, st.booleans()), max_size=8))
def test_no_piece_is_mostly_hidden(given):
    shapes = [block(*each) for each in sorted(given, key=lambda each: FROM_THE_BODY.index(each[0]))]
    found = places(shapes)
    for at, one in enumerate(found):
        for other in found[:at]:
            across = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
            down = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
            least = min(one.width * one.height, other.width * other.height)
            assert max(across - 2.5, 0) * max(down - 2.5, 0) <= 0.5 * least
