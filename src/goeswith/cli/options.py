"""Arguments that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from goeswith.errors import InputError

if TYPE_CHECKING:  # Typer needs a list to repeat an option, and mypy a Sequence to allow `= ()`.
    Many = Sequence[str]
else:
    Many = list[str]

Folder = Annotated[Path, Argument(metavar="DIR", help="A model folder.")]
CatalogPath = Annotated[
    Path, Argument(metavar="CATALOG", help="A table, a shop export or a folder of photos.")
]
_OUTFITS = Option(
    "--outfits", metavar="FILE", help="Outfits, Shopify orders, or an export with pairs."
)
OutfitsPath = Annotated[Path, _OUTFITS]
MaybeOutfits = Annotated[Path | None, _OUTFITS]
OutFolder = Annotated[Path, Option("--out", metavar="DIR", help="The folder to write.")]
Orders = Annotated[
    bool, Option(help="Learn from what was bought together, where that may be read.")
]
OutFile = Annotated[Path, Option("--out", metavar="FILE", help="The file to write.")]
Columns = Annotated[
    Many, Option("--column", metavar="OURS=YOURS", help="Read your column as ours, as in id=sku.")
]
Inventory = Annotated[
    Path | None,
    Option(metavar="FILE", help="Shopify's inventory export, for a shop with several locations."),
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="For files that are not Unicode, such as windows-1250."),
]
Changes = Annotated[
    Many, Option("--set", metavar="KEY=VALUE", help="A setting; `goeswith models NAME` lists them.")
]
PhotoHosts = Annotated[
    Many,
    Option("--photo-host", metavar="HOST", help="A private host that photos may be fetched from."),
]
Ids = Annotated[
    Many, Option("--item", metavar="ID", help="An id, handle or SKU. Repeat for several.")
]
Images = Annotated[list[Path] | None, Option("--image", metavar="FILE", help="A new photo.")]
Texts = Annotated[Many, Option("--text", metavar="TEXT", help="A garment in words.")]
QuerySlot = Annotated[
    str | None, Option(metavar="SLOT", help="The photo's or text's slot, if it is guessed wrong.")
]
Slot = Annotated[
    str | None,
    Option(
        "--slot",
        metavar="SLOT",
        help="top, bottom, dress, outerwear, shoes, bag, accessory or other.",
    ),
]
Where = Annotated[
    Many,
    Option(
        "--where", metavar="EXPR", help="A filter: color=black, color!=red, tags~sale, price<80."
    ),
]
Occasion = Annotated[
    str | None, Option("--for", metavar="TEXT", help="An occasion or the weather, in free words.")
]
Like = Annotated[
    str | None,
    Option("--like", metavar="TEXT", help='What you wish for: "a red skirt", "no jeans".'),
]
Size = Annotated[
    Many, Option("--size", metavar="S", help="Only what is in stock in a size: M, 38, shoes=39.")
]
Budget = Annotated[
    str | None, Option("--budget", metavar="N", help="The most that a whole look may cost.")
]
Date = Annotated[
    str | None, Option("--date", metavar="DAY", help="As in 2027-03-01. Default: today.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Html = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Also write a page with the pictures.")
]


def assignments(given: Many, option: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in given]
    for key, sign, _ in pairs:
        if not (key and sign):
            raise InputError(f"{option} {key}: write it as NAME=VALUE")
    return {key.strip(): value for key, _, value in pairs}
