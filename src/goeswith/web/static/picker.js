// Dialogs for choosing an item.
import { call } from "./api.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { caption, percentile, picture, reasons, reporting, SLOTS } from "./parts.js";

export const ALTERNATIVES = 12;

const choice = (item, onChoice) => el("div", { class: "card" },
  el("button", { class: "bare", onclick: reporting(async () => {
    closeDialog();
    await onChoice(item);
  }) }, picture(item), item.reasons && percentile(item), caption(item)),
  item.reasons && reasons(item));

// `asked` gives the answer of `recommend`.
export const pickMatch = (slot, asked, leftOut, onChoice) => openDialog(SLOTS[slot], async () => {
  const items = (await asked()).results.filter(({ id }) => !leftOut.includes(id)).slice(0, ALTERNATIVES);
  return [items.length === 0 && el("p", null, "Nothing else is left after stock, filters and rules."),
    el("div", { class: "grid four" }, items.map((item) => choice(item, onChoice)))];
});

export const pickAny = (title, onChoice) => openDialog(title, async () => {
  const grid = el("div", { class: "grid small" });
  const fill = async (q) => {
    const { items } = await call("items", { q, where: "slot!=other", limit: 96 });
    grid.replaceChildren(...(items.length > 0 ? items.map((item) => choice(item, onChoice)) : ["Nothing found."]));
  };
  await fill("");
  const search = reporting((event) => fill(event.target.q.value));
  return [el("form", { class: "toolbar", role: "search", onsubmit: search },
    el("input", { class: "wide", name: "q", type: "search", "aria-label": "Search" }), el("button", null, "Search")), grid];
});
