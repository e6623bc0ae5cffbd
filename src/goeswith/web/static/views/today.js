// What to wear. The three looks stay as they are until one gets a no, or others are asked for.
import { call, refused, state } from "../api.js";
import { el } from "../dom.js";
import { keyOf, lookCard, opinions, SCORE_EXPLAINED } from "../looks.js";
import { occasionForm, occasionOf } from "../occasions.js";
import { message, reporting, warnings } from "../parts.js";
import { redraw } from "../router.js";

const SHOWN = 3;
const MOST_ASKED = 20;
let dealt = {};

export async function today(params) {
  const occasion = occasionOf(params);
  const { catalog } = state;
  if (dealt.occasion !== occasion || dealt.catalog !== catalog) dealt = { occasion, catalog, looks: [], notes: [], seen: new Set() };
  const hand = dealt;
  const known = await opinions();
  const looks = hand.looks.map((look) => known.get(keyOf(look.items))?.liked !== false && look);
  let refusal;
  if (looks.filter(Boolean).length < SHOWN) {
    const answer = await call("outfit", { occasion, k: Math.min(hand.seen.size + 2 * SHOWN, MOST_ASKED) }).catch(refused);
    const onScreen = looks.filter(Boolean).map(({ items }) => keyOf(items));
    const offered = (answer.outfits ?? []).filter(({ items, score }, at) => !onScreen.includes(keyOf(items)) && (score >= catalog.poor_below || at === 0));
    offered.sort((a, b) => hand.seen.has(keyOf(a.items)) - hand.seen.has(keyOf(b.items)));
    for (let at = 0; at < SHOWN; at += 1) looks[at] ||= offered.shift();
    ({ refusal } = answer);
    hand.notes = answer.notes ?? [];
  }
  hand.looks = looks.filter(Boolean);
  const others = reporting(() => {
    for (const { items } of hand.looks.splice(0)) hand.seen.add(keyOf(items));
    if (hand.seen.size >= MOST_ASKED) hand.seen.clear();
    redraw();
  });
  return el("div", null, el("h1", null, "What to wear today"),
    occasionForm(params, "Or say it: “a June wedding”"),
    (params.has("color") || params.has("price")) && el("p", { class: "quiet" }, "The colour and price filters do not apply here."),
    refusal || hand.looks.length > 0 ? warnings(refusal, hand.notes)
      : message("No look for that", el("p", null, [...hand.notes, "A look needs a top and a bottom, or a dress, that suit the weather."].join(" "))),
    el("div", { class: "looks three" }, hand.looks.map((look) => lookCard(look, known, null, occasion))),
    hand.looks.length > 0 && [el("div", { class: "pages" }, el("button", { id: "others", onclick: others }, "Other ideas")),
      el("p", { class: "quiet" }, SCORE_EXPLAINED)]);
}
