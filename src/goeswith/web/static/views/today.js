// What to wear. The three looks stay as they are until one gets a no, or others are asked for.
import { call, refused, state } from "../api.js";
import { later, today as now } from "../dates.js";
import { el } from "../dom.js";
import { credit, placeButton } from "../forecast.js";
import { lookCard, lookPicture, markedPieces, opinions, SCORE_EXPLAINED } from "../looks.js";
import { occasionForm, occasionOf, wordsOf } from "../occasions.js";
import { message, notify, reporting, warnings } from "../parts.js";
import { href, redraw, stepping } from "../router.js";
import { keyOf, laundry, wearButton } from "../wearing.js";

const SHOWN = 3;
const MOST_ASKED = 48;
const LATELY = 3; // Days whose pieces may want washing.
let dealt = {};

// Fills a hand's empty places with looks that have not been seen, and starts again when all have.
async function deal(hand, looks) {
  const k = Math.min(hand.seen.size + 2 * SHOWN, MOST_ASKED);
  const { outfits = [], notes = [], understood, refusal } = await call("outfit", { ...hand.asked, k }).catch(refused);
  const onScreen = looks.filter(Boolean).map(({ items }) => keyOf(items));
  const others = outfits.filter(({ items }) => !onScreen.includes(keyOf(items)));
  if (others.length > 0 && others.every(({ items }) => hand.seen.has(keyOf(items)))) {
    hand.seen.clear();
    notify("That was every look for this day. Here are the best again.");
  }
  const offered = others.filter(({ items }) => !hand.seen.has(keyOf(items)));
  for (let at = 0; at < SHOWN; at += 1) looks[at] ||= offered.shift();
  Object.assign(hand, { notes, understood, refusal, words: wordsOf(understood, hand.asked.occasion), hasOthers: outfits.length > looks.filter(Boolean).length });
}

// What is worn today, or else what was planned for it.
function settled(worn, planned) {
  const looks = worn.length > 0 ? worn : planned?.look ? [{ items: planned.look.items, troubled: planned.troubled }] : [];
  const title = worn.length > 0 ? "You are wearing" : "You planned";
  return looks.length > 0 && el("section", { class: "settled", key: "settled", "aria-label": title }, looks.map(({ items, troubled }, at) =>
    el("div", { key: at }, items.length > 0 && lookPicture(items),
      el("div", null, el("h2", null, title), el("p", { class: "quiet" }, items.map((item) => item.title).join(", ")), markedPieces(worn.length > 0 ? [] : items, troubled),
        el("div", { class: "buttons" }, wearButton(items, worn), el("a", { class: "button", href: href(worn.length > 0 ? "calendar" : "week") }, "Change"))))));
}

export async function today(params) {
  const [occasion, date, { catalog }] = [occasionOf(params), now(), state];
  const asked = { occasion, date, forecast: params.has("forecast") && "false" };
  if (JSON.stringify(dealt.asked) !== JSON.stringify(asked) || dealt.catalog !== catalog) dealt = { asked, catalog, looks: [], seen: new Set() };
  const hand = dealt;
  const own = (path, values) => (catalog.read_only ? {} : call(path, values));
  const isNew = hand.looks.length === 0;
  const fresh = [];
  const [{ looks: lately = [] }, { items: inWash = [] }, { days = [] }] = await Promise.all([
    own("worn", { first: later(date, -LATELY), last: date }), own("wash"), own("plan", { date, days: 1 }), isNew && deal(hand, fresh)]);
  const known = await opinions(hand.words);
  const looks = isNew ? fresh : hand.looks.map((look) => known.get(keyOf(look.items))?.liked !== false && look);
  if (!isNew && (!looks.every(Boolean) || !hand.hasOthers)) await deal(hand, looks);
  hand.looks = looks.filter(Boolean);
  const others = reporting(() => {
    for (const { items } of hand.looks.splice(0)) hand.seen.add(keyOf(items));
    redraw();
  });
  const worn = lately.filter((look) => look.date === date);
  const backToForecast = catalog.place && asked.forecast && el("a", stepping({ forecast: null, for: null, typed: null }), "Back to the forecast");
  return el("div", null, el("div", { class: "heading" }, el("h1", null, "What to wear today"), placeButton()),
    worn.length === 0 && settled(worn, days[0]),
    occasionForm(occasion, hand.understood, "Or say it: “a June wedding”", credit(hand.understood), backToForecast),
    (params.has("color") || params.has("price")) && el("p", { class: "quiet" }, "The colour and price filters do not apply here."),
    hand.refusal || hand.looks.length > 0 ? warnings(hand.refusal, hand.notes)
      : message("No look for that", el("p", null, hand.notes.join(" ")),
          !catalog.read_only && el("a", { class: "button", href: "#/add" }, "Add garments")),
    el("div", { class: "looks three" }, hand.looks.map((look) => lookCard(look, known, null, hand.words, wearButton(look.items, worn)))),
    hand.looks.length > 0 && [el("div", { class: "pages" }, hand.hasOthers ? el("button", { id: "others", onclick: others }, "Other ideas")
      : el("p", { class: "quiet" }, "No other look suits this day as well.")),
    el("p", { class: "quiet" }, SCORE_EXPLAINED)],
    worn.length > 0 && settled(worn), laundry(inWash, lately));
}
