"""Weeks of use in any order, beginning with a folder that release 0.2.0 made."""

import json
import shutil
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from helpers import LINKS, client, ids, photo, records, serving, shopify_rows, write_rows
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from goeswith import InputError, Stylist, index, teach
from goeswith.shop.widget import served_page

RELEASED = Path(__file__).parents[1] / "fixtures/format-2"
ANSWERS = json.loads((RELEASED / "shop.json").read_text())
ADDED = next(item["id"] for item in ANSWERS["items"] if item["id"].startswith("added-"))
ROWS = shopify_rows(tee={LINKS: "mug"})
HANDLES = list(dict.fromkeys(row["Handle"] for row in ROWS))
# The tests know a garment by the id that it had at first.
GARMENTS = list(dict.fromkeys(f"{r['Handle']}:{r['Option1 Value'].lower()}" for r in ROWS))
WOMENS = st.sampled_from([g for g in GARMENTS if HANDLES.index(g.split(":")[0]) < 15])
PLACE = st.integers(0, 20)
SLOTS = st.sampled_from(["top", "bottom", "dress", "outerwear", "shoes", "bag"])


def product(garment):
    return garment.split(":")[0]


def colors(garment):
    return [each for each in GARMENTS if product(each) == product(garment)]


@dataclass
class Made:
    """What the user has made, as they would tell it."""

    cells: dict = field(default_factory=dict)  # By garment and field.
    rejected: set = field(default_factory=set)
    approved_looks: dict = field(default_factory=dict)
    saved: list = field(default_factory=list)


class Lifetime(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.home = Path(self.scratch.name)
        self.folder = shutil.copytree(RELEASED / "shop", self.home / "shop")
        self.stylist = Stylist.load(self.folder)
        self.outfits = self.stylist.trained.history.given
        for number, handle in enumerate(HANDLES):
            shade = (13 * number, 250 - 13 * number, 90)
            (self.home / f"{handle}.png").write_bytes(photo(shade, size=(12, 16)))
        self.handles, self.colors = {h: h for h in HANDLES}, {g: g.split(":")[1] for g in GARMENTS}
        self.sku_prefixes, self.away, self.count = dict.fromkeys(HANDLES, ""), {"shorts"}, 0
        self.made = Made(
            {("jeans:blue", "price"): 49, ("loafers:brown", "material"): "suede"}
            | {(each, "slot"): "top" for each in colors("linen-shirt")},
            {frozenset({"linen-shirt:navy", "jeans:black"})},
            saved=[["tee:black", "shorts:blue", ADDED], ["blouse:white", "chinos:beige"]],
        )
        self.has_seen_shorts = False
        self.earlier = []  # For each action: what was made, stored and shown before it.

    def id(self, garment):
        return (
            garment
            if garment == ADDED
            else f"{self.handles[product(garment)]}:{self.colors[garment]}"
        )

    def garment(self, item_id):
        return next(each for each in (*self.present(), ADDED) if self.id(each) == item_id)

    def present(self):
        return [each for each in GARMENTS if product(each) not in self.away]

    def page(self, garment):
        page = served_page(self.stylist.product_looks, own := self.id(garment))
        look = page["looks"][own][: 1 if page["several"] else None]  # The rest are alternatives.
        return [self.garment(each) for each in ids(look)]

    def seen(self):
        return self.stylist.version, self.stylist.items(), list(map(self.page, self.present()))

    def act(self, action, *garments):
        """Whether it was carried out."""
        if any(product(each) in self.away for each in garments):
            return False
        before = deepcopy(self.made), records(self.folder), self.seen()
        try:
            change = action()
        except InputError:
            assert records(self.folder) == before[1]
            return False
        if is_done := change["action"] is not None:
            self.earlier.append(before)
        return is_done

    def index(self):
        rows = []
        for row in (row for row in ROWS if row["Handle"] not in self.away):
            handle, garment = row["Handle"], f"{row['Handle']}:{row['Option1 Value'].lower()}"
            changed = {"Handle": self.handles[handle], "Option1 Value": self.colors[garment]}
            changed["Variant SKU"] = self.sku_prefixes[handle] + row["Variant SKU"]
            rows.append(row | changed | {"Image Src": f"{handle}.png"})
        self.has_seen_shorts |= "shorts" not in self.away
        export = write_rows(self.home / "products.csv", rows)
        self.stylist = index(export, self.folder, source=self.folder)

    @rule(away=st.sets(st.sampled_from(HANDLES), max_size=6))
    def index_with_some_away(self, away):
        self.away = away
        self.index()

    @rule(garment=WOMENS, other=WOMENS, what=st.sampled_from(["handle", "skus", "color", "swap"]))
    def rename(self, garment, other, what):
        self.count += 1
        handle, theirs = product(garment), product(other)
        if not self.has_seen_shorts and "shorts" in (handle, theirs):
            return  # Release 0.2.0 kept no SKU or digest of what had left its catalogue.
        if what == "color":
            self.colors[garment] = f"shade{self.count}"
        elif what == "swap":
            self.handles |= {handle: self.handles[theirs], theirs: self.handles[handle]}
        else:
            self.handles[handle] = f"product-{self.count}"
        if what == "skus" and handle not in self.away:  # Then only its photo is the same.
            self.sku_prefixes[handle] = f"{self.count}-"
        self.index()

    @rule()
    def teach(self):
        self.stylist = teach(self.folder)

    @rule()
    def restart(self):
        before = self.seen()
        self.stylist = Stylist.load(self.folder)
        assert self.seen() == before

    @rule(garment=WOMENS, slot=SLOTS)
    def correct_a_slot(self, garment, slot):
        if self.act(lambda: self.stylist.correct(self.id(garment), slot), garment):
            self.made.cells |= {(each, "slot"): slot for each in colors(garment)}

    @rule(garment=WOMENS, price=st.integers(1, 99))
    def correct_a_price(self, garment, price):
        if self.act(
            lambda: self.stylist.correct(self.id(garment), None, {"price": price}), garment
        ):
            self.made.cells[garment, "price"] = price

    @rule(garment=WOMENS)
    def withdraw_a_slot(self, garment):
        if self.act(lambda: self.stylist.withdraw(self.id(garment), "slot"), garment):
            for each in colors(garment):
                del self.made.cells[each, "slot"]

    def decide(self, garment, approve=(), reject=(), **options):
        named = [list(map(self.id, each)) for each in (approve, reject)]
        if not self.act(
            lambda: self.stylist.decide(self.id(garment), *named, **options),
            garment,
            *approve,
            *reject,
        ):
            return False
        scope = (lambda each: [each]) if options.get("narrow") else colors
        for partners, update in ((approve, set.difference_update), (reject, set.update)):
            pairs = ((a, b) for a in scope(garment) for each in partners for b in scope(each))
            update(self.made.rejected, map(frozenset, pairs))
        for each in scope(garment):
            self.made.approved_looks.pop(each, None)
        return True

    @rule(garment=WOMENS, partner=WOMENS, narrow=st.booleans())
    def approve(self, garment, partner, narrow):
        self.decide(garment, [partner], narrow=narrow)

    @rule(garment=WOMENS, place=PLACE, narrow=st.booleans())
    def reject(self, garment, place, narrow):
        if garment in self.present() and (page := self.page(garment)):
            self.decide(garment, reject=[page[place % len(page)]], narrow=narrow)

    @rule(garment=WOMENS, place=PLACE, choice=PLACE)
    def replace(self, garment, place, choice):
        if garment not in self.present() or not (page := self.page(garment)):
            return
        leaving = page.pop(place % len(page))
        slot = self.stylist.items(f"id={self.id(leaving)}")[0]["slot"]
        found = self.stylist.recommend(list(map(self.id, [garment, *page])), slot=slot)
        offered = [self.garment(each) for each in ids(found) if each != ADDED]
        if offered := [each for each in offered if product(each) != product(leaving)]:
            chosen = offered[choice % len(offered)]
            assert self.decide(garment, [chosen], [leaving])
            assert set(self.page(garment)) == {*page, chosen}

    @rule(garment=WOMENS)
    def approve_a_look(self, garment):
        if garment in self.present() and (page := self.page(garment)):
            assert self.decide(garment, page, whole=True)
            assert self.page(garment) == page
            self.made.approved_looks[garment] = page

    @rule(look=st.lists(WOMENS, min_size=2, max_size=4, unique=True))
    def save(self, look):
        if self.act(lambda: self.stylist.save_look(list(map(self.id, look))), *look):
            self.made.saved.append(look)

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.stylist.undo()
        self.made, stored, seen = self.earlier.pop()
        if seen[0] == self.stylist.version:  # An index adds what it has learned to some records.
            assert (records(self.folder), self.seen()) == (stored, seen)

    @invariant()
    def nothing_is_lost(self):
        catalog, items = self.stylist.encoded.catalog, {i["id"]: i for i in self.stylist.items()}
        for (garment, name), cell in self.made.cells.items():
            assert product(garment) in self.away or items[self.id(garment)][name] == cell
        decided = self.stylist.ranker.decided.rejected.items()
        rejected = {
            frozenset(self.garment(catalog.ids[r]) for r in (a, b))
            for a, own in decided
            for b in own
        }
        assert rejected == {pair for pair in self.made.rejected if pair <= set(self.present())}
        saved = (catalog.rows_of_look(look["items"]) for look in self.stylist.user.saved.all())
        assert [[self.garment(catalog.ids[row]) for row in rows] for rows in saved] == [
            [each for each in look if product(each) not in self.away] for look in self.made.saved
        ]
        assert json.dumps(self.stylist.trained.history.given) == json.dumps(self.outfits)

    @invariant()
    def every_look_can_be_worn(self):
        slots = {item["id"]: item["slot"] for item in self.stylist.items()}
        for garment in self.present():
            page = self.page(garment)
            counts = Counter(slots[self.id(each)] for each in (garment, *page))
            assert all(n == 1 for slot, n in counts.items() if slot not in ("accessory", "other"))
            assert not (counts["dress"] and (counts["top"] or counts["bottom"]))
            assert len({product(each) for each in (garment, *page)}) == len(page) + 1
            assert ADDED not in page
            assert self.made.rejected.isdisjoint(frozenset({garment, each}) for each in page)
            if approved := self.made.approved_looks.get(garment):
                row = self.stylist.encoded.catalog.row(self.id(garment))
                is_whole = set(map(product, page)) == set(map(product, approved))
                assert set(map(product, page)) <= set(map(product, approved))
                assert is_whole or self.stylist.product_looks.conflicts(row)

    def teardown(self):
        """With every product back, the released folder's data is whole, and its widget served."""
        with self.scratch:
            self.away = set()
            self.index()
            self.nothing_is_lost()
            with serving(self.folder) as address, client(address) as api:
                page = api.get("/api/widget", params={"product": self.handles["oxford"]}).json()
                looks = api.get("/api/looks").json()["looks"]
                opinions = api.get("/api/opinions").json()["opinions"]
            assert self.id("slacks:grey") in ids(page["looks"][self.id("oxford:blue")])
            assert ids(looks[-1]["items"]) == [self.id("tee:black"), self.id("shorts:blue"), ADDED]
            assert [each["liked"] for each in opinions] == [False, True]


def test_nothing_that_the_user_made_is_ever_lost():
    run_state_machine_as_test(
        seed(24)(Lifetime),
        settings=settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate]),
    )
