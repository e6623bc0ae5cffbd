// What is worn and what is not, what it has cost, and what is worth adding.
import { call, state } from "../api.js";
import { dayName } from "../dates.js";
import { el } from "../dom.js";
import { caption, counted, drawn, itemLink, message, picture } from "../parts.js";
import { href, redraw, route } from "../router.js";

const LISTED = 6;
let sought = /** @type {any} */ ({});

// They take seconds, so the rest of the page does not wait for them.
function gaps() {
  if (sought.revision !== state.health?.revision) {
    const own = (sought = { revision: state.health?.revision, found: sought.found, failure: null });
    call("stats").then((all) => (own.found = all.gaps), (error) => (own.failure = error.message))
      .then(() => route().path === "stats" && redraw());
  }
  const { found, failure } = sought;
  if (failure) sought = {};
  const gap = ({ slot, text, count, partners }) => el("a", { class: "card sketch", key: text, href: href("match", { text, as: slot }) },
    drawn("sketch", { item: partners[0].id, slot, like: text }, null, { class: "picture", alt: `A sketch: ${text}` }),
    el("span", { class: "title" }, text), el("span", { class: "quiet" }, `Would add ${counted(count, "good look")}`));
  return found?.length > 0 ? el("div", { class: "grid small" }, found.map(gap))
    : el("p", { class: "quiet" }, failure ?? (found ? "No one piece would add a good look yet." : "Trying each kind of piece with yours…"));
}

export async function stats() {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "It shows no wear log."));
  const { days, pieces, most_worn, least_worn, colors } = await call("stats", { gaps: 0 });
  const section = (title, ...content) => el("section", { key: title, "aria-label": title }, el("div", { class: "heading" }, el("h2", null, title)), content);
  const cards = (items, line) => el("div", { class: "grid small" }, items.map((item) =>
    itemLink(item, { class: "card" }, picture(item), caption(item)[0], el("span", { class: "quiet" }, line(item)))));
  const use = ({ wears, last_worn }) => (wears > 0 ? `${counted(wears, "wear")} · ${dayName(last_worn)}` : "Never worn");
  const priced = pieces.filter(({ cost_per_wear }) => cost_per_wear !== null).sort((a, b) => b.cost_per_wear - a.cost_per_wear);
  const ends = priced.length > LISTED ? [...priced.slice(0, LISTED / 2), ...priced.slice(-LISTED / 2)] : priced;
  const [mostPieces, mostWears] = ["pieces", "wears"].map((name) => Math.max(1, ...colors.map((color) => color[name])));
  const bar = (color, value, max, noun) => el("td", null, el("progress", { class: color, value, max, "aria-hidden": "true" }), el("span", { class: "quiet" }, counted(value, noun)));
  return el("div", null, el("h1", null, "Your wardrobe in figures"),
    el("p", { class: "quiet" }, days === 0 ? "Nothing is in the wear log yet. Tap “Wear today” on a look to start it."
      : `In ${counted(days, "day")} you wore ${pieces.filter(({ wears }) => wears > 0).length} of your ${counted(pieces.length, "piece")}.`),
    days > 0 && [section("Most worn", cards(most_worn, use)), section("Least worn", cards(least_worn, use)),
      section("Cost per wear", priced.length > 0 ? cards(ends, (item) => `${item.cost_per_wear.toFixed(2)} each, for ${counted(item.wears, "wear")}`)
        : el("p", { class: "quiet" }, "Give a piece its price, under “Correct description”, and it is listed here once it is worn."))],
    colors.length > 0 && section("Colours", el("table", { class: "colors" }, colors.map(({ color, pieces: count, wears }) =>
      el("tr", { key: color }, el("th", { scope: "row" }, color), bar(color, count, mostPieces, "piece"), days > 0 && bar(color, wears, mostWears, "wear"))))),
    pieces.length > 0 && section("Worth adding", gaps()));
}
