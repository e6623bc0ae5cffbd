import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import get_ident

import numpy as np
import pytest
from helpers import photo
from PIL import Image

from goeswith import Catalog, InputError
from goeswith.encoders.pixels import cropped_to_garment
from goeswith.readers import photos

RED, GREY, WHITE = (255, 0, 0), (128, 128, 128), (255, 255, 255)


@pytest.mark.parametrize(
    ("options", "color"),
    [
        *(({"kind": kind}, RED) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "GIF")),
        ({"mode": "RGBA", "color": (0, 0, 0, 0)}, WHITE),
        ({"mode": "LA", "color": (0, 0)}, WHITE),
        ({"mode": "P", "color": 0, "transparency": 0}, WHITE),
        ({"mode": "L", "color": 128}, GREY),
        ({"mode": "I;16", "color": 32896}, GREY),
        ({"mode": "CMYK", "color": (0, 255, 255, 0), "kind": "JPEG"}, RED),
        ({"size": (1, 900)}, RED),
    ],
)
def test_photos_keep_their_colour(options, color):
    pixels = photos.square_pixels(photos.thumbnail(photo(**options)), 8)
    assert np.abs(pixels.mean((1, 2)) - color).max() < 6


def test_a_thumbnail_is_upright_and_keeps_no_location():
    exif = Image.Exif()
    exif[0x0112] = 6
    exif[0x8825] = {1: "N", 2: (52.0, 1.0, 2.0)}
    original = photo(kind="JPEG", exif=exif, comment="home address")
    assert Image.open(io.BytesIO(original)).getexif().get_ifd(0x8825)
    small = photos.thumbnail(original)
    assert Image.open(io.BytesIO(small)).size == (30, 40)
    assert b"Exif" not in small
    assert b"home address" not in small


def test_oversized_and_truncated_photos_are_refused(write, monkeypatch):
    with pytest.raises(InputError, match="80 megapixels"):
        photos.decode(photo(0, size=(9000, 9000), mode="1"), 8)
    with pytest.raises(InputError, match="damaged"):
        photos.decode(photo(kind="JPEG", size=(400, 400))[:900], 8)
    monkeypatch.setattr(photos, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="smaller copy"):
        photos.read_photo(write("big.png", photo()))


def test_in_a_folder_ids_are_paths_and_a_slots_subfolder_names_its_photos(write, tmp_path):
    for name in (
        "a b.JPG",
        "Shoes/x.png",
        "trip/y.heic",
        "._a.jpg",
        ".hidden/z.jpg",
        "notes.txt",
        "model/.goeswith",
        "model/curves.png",
    ):
        write(name, photo())
    catalog = Catalog.read(tmp_path)
    assert catalog.ids == ["a b.JPG", "Shoes/x.png", "trip/y.heic"]
    assert catalog.columns["slot"] == ["", "shoes", ""]


def test_cropping_keeps_the_garment_only():
    picture = Image.new("RGB", (96, 96), "white")
    picture.paste("navy", (30, 10, 60, 50))
    assert photos.decode(cropped_to_garment(photos.encode(picture, "PNG")), 96).size == (32, 42)


def test_heic_is_read():
    heic = (Path(__file__).parents[1] / "fixtures" / "red.heic").read_bytes()
    assert np.abs(photos.square_pixels(heic, 8).mean((1, 2)) - RED).max() < 6


def test_large_photos_are_decoded_two_at_a_time_and_shrunk(monkeypatch):
    threads, original = set(), photos._on_white
    monkeypatch.setattr(photos, "_on_white", lambda p: threads.add(get_ident()) or original(p))
    large = photo((255, 0, 0, 0), size=(2000, 1800), mode="RGBA")
    with ThreadPoolExecutor(6) as pool:
        decoded = list(pool.map(photos.decode, [large] * 6, [64] * 6))
    assert len(threads) <= 2
    assert {(each.size, each.getpixel((0, 0))) for each in decoded} == {((1000, 900), WHITE)}


@pytest.mark.parametrize("cell", ["../secret.png", "..\\secret.png", "{}/secret.png", "link.png"])
def test_only_a_plain_tables_paths_may_leave_its_folder(cell, cli, write, tmp_path):
    write("shop/own.png", photo())
    (tmp_path / "shop" / "link.png").symlink_to(write("secret.png", photo()))
    rows = f"a,Tee,{cell.format(tmp_path)}\nb,Cap,sub/../own.png\n"
    export = write("shop/export.csv", "Handle,Title,Image Src\n" + rows)
    for columns in ({}, {"id": "Handle", "image": "Image Src"}):
        catalog = Catalog.read(export, columns)
        assert list(map(bool, catalog.column("image"))) == [False, True]
        assert "outside the export's folder" in catalog.problems[0].message
    plain = write("shop/plain.csv", "id,title,image\n" + rows)
    assert all(Catalog.read(plain).column("image"))
    assert "Photos outside the table's folder: 1" in cli("check", plain)[1]
