"""The API's requests and responses."""

from typing import Annotated, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from goeswith.api.results import Hidden, Idea, Item, Look, Match, Place, SeenPiece, Understood
from goeswith.api.stylist.user_looks import LONGEST_NAME

Short = Annotated[str, Field(max_length=1000)]
Shorts = Annotated[list[Short], Field(max_length=30)]
Several = Annotated[list[Short], Field(max_length=1000)]
Date = Annotated[str | None, Field(max_length=40, description="As in 2027-03-01.")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Asked(Request):
    item: Shorts = Field([], description="Catalogue ids. Repeat for several.")
    text: Shorts = Field([], description="Garments in words.")
    query_slot: Short | None = Field(
        None, description="The photo's or text's slot, or one piece of an outfit's photo."
    )
    dismiss: Shorts = Field([], description="The slots of an outfit photo's pieces to leave out.")


class Picture(Asked):
    theme: Literal["light", "dark"] = Field("light", description="That of the ground.")
    v: Short | None = Field(
        None, description="Anything. It keeps an earlier picture out of a cache."
    )


class Filtered(Asked):
    where: Shorts = Field([], description="Filters such as color=black or price<80.")
    size: Shorts = Field([], description="Only what is in stock in a size: M, 38 or shoes=39.")


class Standing(Asked):
    occasion: Short | None = Field(None, description="The day to give advice for, in words.")


class Words(Request):
    occasion: Short = Field(min_length=1, description="What it is for, or the weather.")


class Steered(Filtered):
    occasion: Short | None = Field(None, description="What it is for, or the weather, in words.")
    like: Short | None = Field(None, description="What the partner should be like, in words.")


class Wishing(Steered):
    hidden: bool = Field(False, description="Also count what filters and stock hide in each slot.")


class RecommendQuery(Wishing):
    slot: Short | None = Field(None, description="Default: each slot that the query lacks.")
    k: int | None = Field(None, ge=1, le=200, description="Results a slot: 10, or 3 with no slot.")
    wearable: bool = Field(False, description="Only what can be worn with the query as it is.")
    ideas: int = Field(0, ge=0, le=6, description="Also name so many ideas for each slot.")


class OutfitQuery(Wishing):
    k: int = Field(3, ge=1, le=50, description="How many looks.")
    without: Shorts = Field([], description="Slots to leave out.")
    budget: Short | None = Field(None, description="The most that a whole look may cost.")
    date: Date = None
    forecast: bool = Field(True, description="Use the forecast, if a place is set.")


class SketchQuery(Steered):
    slot: Short | None = Field(None, description="The slot to draw.")
    k: int = Field(1, ge=1, le=6, description="How many ideas, side by side.")
    seed: int = Field(0, ge=0, le=10**9, description="Any but 0 draws a variation.")


class PiecesQuery(Request):
    k: int = Field(5, ge=1, le=50, description="The most items for each piece.")
    where: Shorts = Field([], description="Filters such as color=black or price<80.")
    size: Shorts = Field([], description="Only what is in stock in a size: M, 38 or shoes=39.")


class CapsuleQuery(Request):
    pieces: int = Field(10, ge=2, le=50)
    item: Shorts = Field([], description="Those that must come.")
    occasion: Short | None = Field(None, description="The trip or the season, in words.")
    where: Shorts = Field([], description="Filters such as color=black or price<80.")
    k: int = Field(12, ge=0, le=50, description="How many of its looks to list.")


class PackQuery(Request):
    day: Annotated[
        list[Short], Field(min_length=1, max_length=31, description="Each day, in words.")
    ]
    date: Date = None
    place: Short | None = Field(None, description="Where it goes. The name is sent to Open-Meteo.")
    item: Shorts = Field([], description="Those that must come.")
    where: Shorts = Field([], description="Filters such as color=black or price<80.")


class Page(Request):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(48, ge=1, le=500)


class ItemsQuery(Page):
    q: Short = Field("", description="Words to find in an item's text or id.")
    slot: Short | None = Field(None, description="Only this slot.")
    where: Shorts = Field([], description="Filters. in_stock=any includes what is sold out.")


class Correction(Request):
    id: Short
    slot: Short


class Fields(Request):
    id: Short
    fields: Annotated[dict[Short, Short], Field(min_length=1, max_length=30)]


class Edit(Request):
    ids: Annotated[Several, Field(min_length=1)]
    fields: Annotated[dict[Short, Short], Field(min_length=1, max_length=30)]


class Tags(Request):
    ids: Annotated[Several, Field(min_length=1)]
    add: Shorts = []
    remove: Shorts = []


Arm = Literal["ours", "compared", "random"]


class Event(Request):
    product: Short = Field("", description="Empty for a cart's several products.")
    kind: Literal["view", "click", "add", "later add"] = Field(
        description="Each of the first three is sent once for a page view."
    )
    arm: Arm
    item: Annotated[list[Short], Field(max_length=8)] = Field([], description="The added partners.")


class Worn(Request):
    items: Annotated[Shorts, Field(min_length=1)]
    date: Date = None
    replace: Short | None = Field(None, description="The id of a look of that day, to change it.")


class Wash(Request):
    items: Several = []
    done: bool = Field(False, description="Bring them back. With no items, all of the laundry.")


class Days(Request):
    days: Annotated[list[Short] | dict[Short, Short], Field(min_length=1, max_length=31)]
    date: Date = None
    again: bool = Field(False, description="Choose other looks for these days.")
    items: Shorts = Field([], description="A look of your own, for a single day.")


class Whereabouts(Request):
    place: Place | Short | None


class Decision(Request):
    id: Short
    approve: Shorts = []
    reject: Shorts = []
    undo: Shorts = []
    narrow: bool = Field(False, description="For these colours alone, and not for all colours.")
    whole: bool | None = Field(
        None, description="What is approved is the whole look. Default: if it is all that is shown."
    )


class Withdrawal(Request):
    id: Short
    field: Shorts = Field([], description="Default: all of its corrections.")


class Undo(Request):
    action: int | None = Field(None, ge=1, le=10**15, description="Default: the latest.")


class NewLook(Request):
    items: Annotated[Shorts, Field(min_length=2)]
    name: Annotated[str, Field(max_length=LONGEST_NAME)] = ""
    pins: Shorts | None = Field(None, description="Those of its items that the builder keeps.")


class Copied(NewLook):
    copy_: bool = Field(
        False, alias="copy", description="Save it even if the very same one is saved."
    )


class Opinion(Request):
    items: Annotated[Shorts, Field(min_length=2)]
    liked: bool | None
    occasion: Short | None = Field(None, description="A no then holds only for this kind of day.")


class Added(TypedDict):
    """`already` are the ids of those whose photo was there before."""

    items: list[Item]
    already: list[str]
    notes: list[str]


class Seen(TypedDict):
    """`size` is the upright photo's width and height, and `items` are those that are alike."""

    pieces: list[SeenPiece]
    size: list[int]
    items: dict[str, Item]


class Recommendations(TypedDict):
    """`sketches` are the slots that can be sketched for this query."""

    results: list[Match]
    query: list[Item]
    sketches: list[str]
    notes: list[str]
    understood: NotRequired[Understood]
    ideas: NotRequired[dict[str, list[Idea]]]
    hidden: NotRequired[dict[str, Hidden]]


class Looks(TypedDict):
    notes: list[str]
    outfits: list[Look]
    understood: NotRequired[Understood]
    hidden: NotRequired[dict[str, Hidden]]
