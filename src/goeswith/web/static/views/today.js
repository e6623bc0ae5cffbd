// What to wear. The three looks stay as they are until one gets a no, or others are asked for.
import { call, refused, state } from "../api.js";
import { el } from "../dom.js";
import { keyOf, lookCard, opinions, SCORE_EXPLAINED } from "../looks.js";
import { occasionForm, occasionOf } from "../occasions.js";
import { message, notify, reporting, warnings } from "../parts.js";
import { redraw } from "../router.js";

const SHOWN = 3;
const MOST_ASKED = 48;
let dealt = {};

// Fills a hand's empty places with looks that have not been seen, and starts again when all have.
async function deal(hand, looks) {
  const k = Math.min(hand.seen.size + 2 * SHOWN, MOST_ASKED);
  const { outfits = [], notes = [], understood, refusal } = await call("outfit", { occasion: hand.occasion, k }).catch(refused);
  const onScreen = looks.filter(Boolean).map(({ items }) => keyOf(items));
  const others = outfits.filter(({ items }) => !onScreen.includes(keyOf(items)));
  if (others.length > 0 && others.every(({ items }) => hand.seen.has(keyOf(items)))) {
    hand.seen.clear();
    notify("That was every look for this day. Here are the best again.");
  }
  const offered = others.filter(({ items }) => !hand.seen.has(keyOf(items)));
  for (let at = 0; at < SHOWN; at += 1) looks[at] ||= offered.shift();
  Object.assign(hand, { notes, understood, refusal, hasOthers: outfits.length > looks.filter(Boolean).length });
}

export async function today(params) {
  const occasion = occasionOf(params);
  const { catalog } = state;
  if (dealt.occasion !== occasion || dealt.catalog !== catalog) dealt = { occasion, catalog, looks: [], seen: new Set() };
  const hand = dealt;
  const known = await opinions(occasion);
  const looks = hand.looks.map((look) => known.get(keyOf(look.items))?.liked !== false && look);
  if (looks.length === 0 || !looks.every(Boolean) || !hand.hasOthers) await deal(hand, looks);
  hand.looks = looks.filter(Boolean);
  const others = reporting(() => {
    for (const { items } of hand.looks.splice(0)) hand.seen.add(keyOf(items));
    redraw();
  });
  return el("div", null, el("h1", null, "What to wear today"),
    occasionForm(occasion, hand.understood, "Or say it: “a June wedding”"),
    (params.has("color") || params.has("price")) && el("p", { class: "quiet" }, "The colour and price filters do not apply here."),
    hand.refusal || hand.looks.length > 0 ? warnings(hand.refusal, hand.notes)
      : message("No look for that", el("p", null, [...hand.notes, "A look needs a top and a bottom, or a dress."].join(" "))),
    el("div", { class: "looks three" }, hand.looks.map((look) => lookCard(look, known, null, occasion))),
    hand.looks.length > 0 && [el("div", { class: "pages" }, hand.hasOthers ? el("button", { id: "others", onclick: others }, "Other ideas")
      : el("p", { class: "quiet" }, "No other look suits this day as well.")),
    el("p", { class: "quiet" }, SCORE_EXPLAINED)]);
}
