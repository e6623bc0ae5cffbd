// Pinned pieces stay; the rest is completed around them after every change.
import { ask, send } from "../api.js";
import { caption, el, filterBar, message, notify, percentile, picture, reporting, titleOf } from "../parts.js";
import { picker } from "../picker.js";
import { changed, go, href, outsider, state, where } from "../state.js";

const IDEAS = 5;
const POOR = 40;
const ALTERNATIVES = 12;

export async function look(params) {
  const { values, photo } = outsider(params);
  const pins = params.getAll("pin");
  const without = params.getAll("without");
  const ownId = photo ? "photo" : values.text && "text";
  const ours = (path, more) => ask(path, { ...values, where: where(params), ...more }, photo);
  const { outfits } = await ours("outfit", { item: pins, without, k: IDEAS });
  if (outfits.length === 0) {
    return el("div", null, filterBar(params),
      message("No wearable look", el("p", null, "This is no garment, or nothing is left after stock, filters and rules.")));
  }
  const number = (parseInt(params.get("n")) || 0) % outfits.length;
  const { items, score, weakest, total } = outfits.at(number);
  const ids = items.map((item) => item.id).filter((id) => id !== ownId);
  const except = (list, gone) => list.filter((each) => each !== gone);
  const update = (changes) => go(changed({ ...changes, n: null }));

  async function choose(slot, leaving) {
    const others = except(ids, leaving);
    const { results } = await ours("recommend", { item: others, slot, k: ALTERNATIVES });
    picker(slot, results.filter((item) => item.id !== leaving),
      (item) => update({ pin: [...except(pins, leaving), item.id], without: except(without, slot) }));
  }

  function piece(item) {
    const pinned = pins.includes(item.id);
    const isLast = pinned && pins.length === 1 && !ownId;
    const button = (label, attributes) =>
      el("button", { id: `${label}-${item.slot}`, "aria-label": `${label} ${titleOf(item)}`, ...attributes }, label);
    const remove = () => update({
      pin: isLast ? except(ids, item.id) : except(pins, item.id),
      without: [...except(without, item.slot), item.slot],
    });
    const isAlone = items.length === 1;
    return el("div", { class: "card piece", "data-slot": item.slot },
      item.id === weakest && items.length > 2 && el("span", { class: "weakest" }, "Weakest piece"),
      item.id === ownId
        ? [picture({ ...item, uploaded: true }), percentile(item), caption(item)]
        : [el("a", { href: href("match", { id: item.id }) }, picture(item), percentile(item), caption(item)),
          el("div", { class: "buttons" },
            button("Pin", { "aria-pressed": String(pinned), disabled: isLast,
              onclick: () => update({ pin: pinned ? except(pins, item.id) : [...pins, item.id] }) }),
            button("Swap", { disabled: isAlone, onclick: reporting(() => choose(item.slot, item.id)) }),
            button("Remove", { disabled: isAlone, onclick: remove }))]);
  }

  const save = reporting(async (event) => {
    event.preventDefault();
    await send("POST", "looks", { items: ids, name: event.target.elements.label.value });
    notify(ownId ? "Saved, with the catalogue’s pieces only." : "Saved.");
  });

  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Your look"),
        el("p", { class: "quiet" }, `${Math.floor(score)} out of 100${total === undefined ? "" : `, ${total.toFixed(2)} in all`}. ${score < POOR ? "Nothing here goes well with this." : "Pin what you like; the rest follows."}`)),
      !state.catalog.read_only && ids.length > 1 && el("form", { onsubmit: save },
        el("input", { name: "label", maxlength: 200, placeholder: "Name (optional)", "aria-label": "Name of the look" }),
        el("button", { class: "solid" }, "Save look"))),
    el("div", { class: "toolbar" },
      el("div", { class: "buttons" },
        outfits.length > 1 && el("button", { id: "another", onclick: () => go(changed({ n: number + 1 })) }, "Another idea"),
        addable(items).map((slot) => el("button", { onclick: reporting(() => choose(slot)) }, `Add ${slot}`))),
      filterBar(params)),
    el("div", { class: "grid look" }, items.map(piece)));
}

function addable(items) {
  const has = (...slots) => items.some((item) => slots.includes(item.slot));
  const clashes = { top: ["dress"], bottom: ["dress"], dress: ["top", "bottom"] };
  return Object.keys(state.catalog.slots).filter((slot) =>
    slot === "accessory" || (slot !== "other" && !has(slot, ...(clashes[slot] ?? []))));
}
