// Dialogs for choosing an item.
import { call } from "./api.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { caption, percentile, picture, reasons, reporting, SLOTS, warnings } from "./parts.js";

export const ALTERNATIVES = 12;
const FOUND = 96;

const choice = (item, onChoice) => el("div", { class: "card" },
  el("button", { class: "bare", onclick: reporting(async () => {
    closeDialog();
    await onChoice(item);
  }) }, picture(item), item.reasons && percentile(item), caption(item)),
  item.reasons && reasons(item));

// A dialog of choices, with a search. `find` gives the items, and any notes, for the words or for none.
const picker = (title, size, find, nothing, onChoice) => openDialog(title, async () => {
  const grid = el("div", { class: `grid ${size}` });
  const alert = el("p", { class: "mark", role: "alert" });
  const said = el("div");
  let latest;
  const fill = async (q) => {
    latest = q;
    const { items, notes = [] } = await find(q);
    if (q !== latest) return;
    alert.textContent = items.length + notes.length > 0 ? "" : q ? "Nothing that is on offer has those words." : nothing;
    said.replaceChildren(...warnings(notes));
    grid.replaceChildren(...items.map((item) => choice(item, onChoice)));
  };
  await fill("");
  const search = reporting((event) => fill(event.target.q.value.trim()).catch((error) => (alert.textContent = error.message)));
  return [el("form", { class: "toolbar", role: "search", onsubmit: search },
    el("input", { class: "wide", name: "q", type: "search", maxlength: 200, "aria-label": "Search" }), el("button", null, "Search")), alert, said, grid];
});

// `asked` gives the answer of `recommend`. A search's notes are left out: they are about filters that the user did not set.
export const pickMatch = (slot, asked, isOffered, onChoice, where) => picker(SLOTS[slot], "four", async (q) => {
  if (q) return { items: (await call("items", { q, slot, where, limit: FOUND })).items.filter(isOffered) };
  const { results, notes } = await asked();
  return { items: results.filter(isOffered).slice(0, ALTERNATIVES), notes };
}, "Nothing else is left after stock, filters and rules.", onChoice);

export const pickAny = (title, onChoice) => picker(title, "small",
  async (q) => ({ items: (await call("items", { q, where: "slot!=other", limit: FOUND })).items }), "Nothing found.", onChoice);
