// Noting what is worn, and what is in the wash.
import { catalogChanged, state } from "./api.js";
import { dayName, today } from "./dates.js";
import { el } from "./dom.js";
import { counted, idsOf, picture, reporting, titleOf } from "./parts.js";
import { redraw } from "./router.js";
import { change } from "./undo.js";

const WASHED = ["top", "bottom", "dress"];
const MOST_SHOWN = 12;
const MOST_WORN = 30;

export const keyOf = (items) => JSON.stringify(idsOf(items).sort());

export async function wear(items, date = today(), replace = null) {
  if (items.length > MOST_WORN) throw new Error(`A look has at most ${MOST_WORN} pieces.`);
  const notice = ({ is_new }) => (is_new ? `Noted for ${dayName(date)}.` : "That is noted already.");
  await change("POST", "worn", { body: { items: idsOf(items), date, replace }, notice });
  redraw();
}

export async function forget({ id, date }) {
  await change("DELETE", "worn", { values: { date, look: id }, notice: "Taken out of the log." });
  redraw();
}

// `worn` are that day's looks. A second tap takes it back.
export function wearButton(items, worn = [], date = "") {
  const noted = worn.find((look) => keyOf(look.items) === keyOf(items));
  return !state.catalog.read_only && items.length > 0 && el("button", { key: "wear", class: "wear", "aria-pressed": String(Boolean(noted)),
    onclick: reporting(() => (noted ? forget(noted) : wear(items, date || today()))) }, noted ? "Worn" : date && date !== today() ? "Wore it" : "Wear today");
}

export async function wash(items, done) {
  await change("PUT", "wash", { body: { items: idsOf(items), done }, notice: done ? "Back from the wash." : "In the wash, and left out of looks." });
  catalogChanged();
  redraw();
}

export const washButton = (item) =>
  el("button", { key: "wash", onclick: reporting(() => wash([item], Boolean(item.in_wash))) }, item.in_wash ? "Back from the wash" : "To the wash");

// The pieces keep their places when they are tapped, so that a slip is one more tap.
export function laundry(inWash, lately) {
  const worn = lately.flatMap(({ items }) => items).reverse().filter(({ slot }) => WASHED.includes(slot)).slice(0, MOST_SHOWN);
  const pieces = [...new Map([...worn, ...inWash].map((item) => [item.id, item])).values()];
  const piece = (item) => el("button", { class: "bare washing", key: item.id, "aria-pressed": String(Boolean(item.in_wash)), "aria-label": `In the wash: ${titleOf(item)}`,
    onclick: reporting(() => wash([item], Boolean(item.in_wash))) }, picture(item), el("span", { class: item.in_wash ? "mark" : "quiet" }, item.in_wash ? "In the wash" : "To the wash"));
  return pieces.length > 0 && el("section", { key: "laundry", "aria-label": "Laundry" },
    el("div", { class: "heading" }, el("h2", null, "Laundry"),
      inWash.length > 0 && el("button", { id: "laundry", onclick: reporting(() => wash([], true)) }, `Bring ${counted(inWash.length, "piece")} back`)),
    el("p", { class: "quiet" }, "Tap a piece to put it in the wash. It stays out of looks until it is back."),
    el("div", { class: "grid tiny" }, pieces.map(piece)));
}
