// A dialog for correcting how an item was understood.
import { call, catalogChanged, state } from "./api.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { DRESS_CODES } from "./occasions.js";
import { reporting, select, SLOTS, titleOf } from "./parts.js";
import { redraw } from "./router.js";
import { change } from "./undo.js";

export const LISTS = {
  slot: ["Slot", Object.entries(SLOTS)],
  gender: ["For", [["", "Anyone"], ["women", "Women"], ["men", "Men"]]],
  age: ["Age", [["adult", "Adults"], ["child", "Children"]]],
  layer: ["Layer", [["", "None"], ["base", "Can be the only top"], ["mid", "Needs a top under it"], ["outer", "Outermost"]]],
  rainproof: ["Keeps off rain", [["false", "No"], ["true", "Yes"]]],
};
export const TEXTS = { title: "Title", category: "Category", color: "Colour", pattern: "Pattern", material: "Material", price: "Price", tags: "Tags, with commas between them" };
const SCALES = { warmth: ["Warmth", "heatwave", "frost"], formality: ["Formality", "gym", "black tie"] };
const STYLES = { sporty: "Sporty", casual: "Casual", street: "Street", classic: "Classic", romantic: "Romantic", boho: "Boho", glam: "Glam" };

export async function correct(id, fields, notice) {
  await change("PUT", "description", { body: { id, fields }, notice });
  catalogChanged();
  redraw();
}

/** @param {import("./undo.js").Notice} notice */
export async function withdraw(id, field, notice = ({ notes }) => ["Withdrawn.", ...notes].join(" ")) {
  await change("DELETE", "description", { values: { id, field }, notice });
  catalogChanged();
  redraw();
}

export const describeButton = (item) =>
  el("button", { key: "describe", onclick: reporting(() => openDialog(titleOf(item), () => fieldsOf(item.id), "narrow")) }, "Correct description");

function valuesOf(form) {
  const data = new FormData(form);
  return { ...Object.fromEntries(data), dress_codes: data.getAll("dress_codes").join("|") || "none" };
}

async function fieldsOf(id) {
  const item = await call("description", { id });
  const kinds = [["", "Not known"], ...state.catalog.kinds.map((kind) => [kind, kind])];
  const field = (label, name, ...input) => el("label", { class: "field" },
    el("span", null, label, item.guessed.includes(name) && el("span", { class: "quiet" }, " (a guess)")), input);
  const alert = el("p", { class: "mark", role: "alert" });
  const save = reporting(async () => {
    const edited = Object.entries(valuesOf(form)).filter(([name, value]) => value !== before[name]);
    // With nothing changed, the user has confirmed it.
    const fields = edited.length > 0 ? Object.fromEntries(edited) : { slot: item.slot };
    await correct(id, fields, edited.length > 0 ? "Corrected." : "Confirmed.")
      .then(closeDialog, (error) => (alert.textContent = error.message));
  });
  const form = el("form", { class: "fields", onsubmit: save },
    Object.entries({ ...LISTS, kind: ["Kind", kinds] }).map(([name, [label, options]]) =>
      field(label, name, select({ name }, options, String(item[name])))),
    Object.entries(TEXTS).map(([name, label]) =>
      field(label, name, el("input", { name, maxlength: 200, value: name === "price" ? item.price?.toFixed(2) : [item[name]].flat().join(", ") }))),
    Object.entries(SCALES).map(([name, [label, low, high]]) => field(label, name,
      el("input", { name, type: "range", min: 0, max: 1, step: 0.01, value: item[name] }),
      el("span", { class: "ends quiet" }, el("span", null, low), el("span", null, high)))),
    Object.entries(STYLES).map(([name, label]) => field(label, name,
      el("input", { name, type: "range", min: 0, max: 1, step: 0.01, value: item.styles[name] }))),
    el("fieldset", { class: "field codes" }, el("legend", null, "Not out of place for", item.guessed.includes("dress_codes") && el("span", { class: "quiet" }, " (a guess)")),
      DRESS_CODES.map((code) => el("label", null, el("input", { type: "checkbox", name: "dress_codes", value: code, checked: item.dress_codes.includes(code) }), code))),
    el("div", { class: "buttons" }, el("button", { class: "solid" }, "Save")));
  const before = valuesOf(form);
  const labelOf = (name) => TEXTS[name]?.split(",")[0] ?? STYLES[name] ?? { ...LISTS, ...SCALES, kind: ["Kind"], dress_codes: ["Dress codes"], show_original: ["Show the original"] }[name]?.[0] ?? name;
  const made = Object.entries(item.corrections).map(([name, value]) => el("p", null, `${labelOf(name)}: ${value || "none"}`,
    el("button", { class: "plain", "aria-label": `Withdraw ${labelOf(name)}`,
      onclick: reporting(() => withdraw(id, name).then(closeDialog, (error) => (alert.textContent = error.message))) }, "Withdraw")));
  return [form, alert, made.length > 0 && el("div", { class: "corrections" }, el("strong", null, "Your corrections"), made)];
}
