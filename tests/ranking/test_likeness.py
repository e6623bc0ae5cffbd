"""Every screen that names the likest item names the same one."""

from helpers import photo

from goeswith import index


def test_a_photo_has_one_likest_item(stylist, tmp_path, painted_people, monkeypatch):
    monkeypatch.setattr("goeswith.cutouts.segmenter.shows_somebody", lambda rows: ~rows.any(1))
    titles = {"a": "red t-shirt", "b": "blue blouse", "c": "red sweater", "d": "white shirt"}
    colors = {"a": "#c02020", "b": "#ff0000", "c": "#802040", "d": "white"}
    rows = []
    for name, title in titles.items():
        (tmp_path / f"{name}.png").write_bytes(photo(colors[name]))
        rows.append({"id": name, "title": title, "image": str(tmp_path / f"{name}.png")})
    stylist = index(rows, source=stylist)
    for color in ("#fe0000", "white", "navy"):
        [piece] = stylist.pieces(photo(color))
        assert piece["alike"][0] == stylist.worth(images=photo(color))["alike"]["id"]
