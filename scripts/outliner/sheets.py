"""Contact sheets on which outlines are looked over."""

from collections.abc import Iterator, Sequence

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from outliner.scenes import Scene

COLUMNS, ROWS, CELL = 7, 4, (192, 244)
EACH = COLUMNS * ROWS


def marked(scene: Scene) -> Image.Image:
    """What is left out is paled, inside a green line."""
    photo, mask = (ImageOps.contain(each, CELL) for each in scene[:2])
    paled = Image.blend(photo, Image.new("RGB", photo.size, "magenta"), 0.4)
    shown = Image.composite(photo, paled, mask)
    shown.paste("lime", mask=ImageChops.subtract(mask.filter(ImageFilter.MaxFilter(3)), mask))
    return shown


def sheets(scenes: Sequence[Scene]) -> Iterator[Image.Image]:
    font = ImageFont.load_default(16)
    for first in range(0, len(scenes), EACH):
        sheet = Image.new("RGB", (COLUMNS * (CELL[0] + 3), ROWS * (CELL[1] + 3)), "white")
        pen = ImageDraw.Draw(sheet)
        for at, scene in enumerate(scenes[first : first + EACH]):
            corner = at % COLUMNS * (CELL[0] + 3), at // COLUMNS * (CELL[1] + 3)
            sheet.paste(marked(scene), corner)
            pen.text(corner, str(first + at), "white", font, stroke_width=2, stroke_fill=0)
        yield sheet
