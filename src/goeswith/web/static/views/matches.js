import { ask, send } from "../api.js";
import { caption, el, filterBar, message, notify, percentile, picture, reasons, reporting, select, SLOTS, titleOf } from "../parts.js";
import { changed, filters, go, href, outsider, redraw, state, where } from "../state.js";

const FEW = 3;
const MANY = 23;

export async function matches(params) {
  const { values, photo, link } = outsider(params);
  const asked = { item: params.get("id"), ...values };
  const only = params.get("slot");
  const answer = await ask("recommend", { ...asked, slot: only, k: only ? MANY : FEW, where: where(params) }, photo)
    .catch(async (error) => {
      // A garment that the model cannot match must still be shown, so that its slot can be put right.
      if (error.status !== 400 || !asked.item) throw error;
      return { query: [await ask("item", { id: asked.item })], results: [], sketches: [], cause: error.message };
    });
  const garment = { ...answer.query[0], uploaded: Boolean(photo) };
  const lookWith = (...ids) => href("look", { pin: [asked.item, ...ids], ...link, ...filters(params) });

  const match = (item) => el("div", { class: "card" },
    el("a", { href: href("match", { id: item.id }) }, picture(item), percentile(item), caption(item)),
    reasons(item),
    el("a", { class: "action", href: lookWith(item.id), "aria-label": `Build a look with ${titleOf(item)}` }, "Wear together"));

  const section = (slot) => {
    const found = answer.results.filter((item) => item.slot === slot);
    return found.length > 0 && el("section", { "aria-label": SLOTS[slot] },
      el("div", { class: "heading" }, el("h2", null, SLOTS[slot]),
        el("a", { id: `more-${slot}`, href: changed({ slot: only ? null : slot }) }, only ? "All slots" : "See more")),
      el("div", { class: "grid four" },
        answer.sketches.includes(slot) && sketch({ ...asked, slot }, photo), found.map(match)));
  };

  return el("div", { class: "split" },
    el("aside", null, picture(garment), el("div", null,
      el("h1", null, titleOf(garment)),
      el("p", null, caption(garment)[1]),
      slotChooser(garment, !asked.item),
      el("a", { class: "button solid", href: lookWith() }, "Build a look"))),
    el("div", null, filterBar(params),
      answer.results.length === 0 &&
        message("No matches", el("p", null, answer.cause ?? (garment.slot === "other"
          ? "Nothing goes with this, since it is taken for no garment." : "Nothing is left after stock, filters and rules."))),
      Object.keys(SLOTS).map(section)));
}

function sketch(values, photo) {
  const frame = el("div", { class: "picture blank" }, "Sketching…");
  ask("sketch", values, photo).then((drawn) => {
    const src = URL.createObjectURL(drawn);
    const onload = () => URL.revokeObjectURL(src);
    frame.replaceWith(el("img", { class: "picture", src, onload, alt: `The model’s sketch of the ideal ${values.slot}` }));
  }, (error) => (frame.textContent = error.message));
  return el("div", { class: "card sketch" }, frame,
    el("span", { class: "title" }, "The sketch"), el("span", { class: "quiet" }, "The partner that the model imagines"));
}

function slotChooser(garment, isOutsider) {
  // Applied by a button: arrow keys change a closed list at once, and would save each slot passed.
  const submit = reporting(async (event) => {
    event.preventDefault();
    const slot = event.target.kind.value;
    if (isOutsider) return go(changed({ as: slot, slot: null }));
    await send("PUT", "slot", { id: garment.id, slot });
    state.catalog = null;
    notify(`Moved to ${SLOTS[slot]}.`);
    redraw();
  });
  if (!isOutsider && state.catalog.read_only) return el("p", { class: "quiet" }, SLOTS[garment.slot]);
  return el("form", { class: "slot", onsubmit: submit },
    select({ name: "kind", "aria-label": "Slot" }, Object.entries(SLOTS), garment.slot),
    el("button", { id: "correct" }, "Correct slot"));
}
