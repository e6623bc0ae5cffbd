// A dialog for correcting how an item was understood.
import { call, catalogChanged, send, state } from "./api.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { notify, reporting, select, SLOTS, titleOf } from "./parts.js";
import { redraw } from "./router.js";

const LISTS = {
  slot: ["Slot", Object.entries(SLOTS)],
  gender: ["For", [["", "Anyone"], ["women", "Women"], ["men", "Men"]]],
  age: ["Age", [["adult", "Adults"], ["child", "Children"]]],
};
const TEXTS = { title: "Title", category: "Category", color: "Colour", pattern: "Pattern", material: "Material", price: "Price" };
const SCALES = { warmth: ["Warmth", "heatwave", "frost"], formality: ["Formality", "gym", "black tie"] };

export async function correct(id, fields, notice) {
  await send("PUT", "description", { id, fields });
  catalogChanged();
  notify(notice);
  redraw();
}

export const describeButton = (item) =>
  el("button", { key: "describe", onclick: reporting(() => openDialog(titleOf(item), () => fieldsOf(item.id), "narrow")) }, "Correct description");

async function fieldsOf(id) {
  const item = await call("description", { id });
  const kinds = [["", "Not known"], ...state.catalog.kinds.map((kind) => [kind, kind])];
  const field = (label, name, ...input) => el("label", { class: "field" },
    el("span", null, label, item.guessed.includes(name) && el("span", { class: "quiet" }, " (a guess)")), input);
  const alert = el("p", { class: "mark", role: "alert" });
  const save = reporting(async () => {
    const edited = Object.entries(Object.fromEntries(new FormData(form))).filter(([name, value]) => value !== before[name]);
    // With nothing changed, the user has confirmed it.
    const fields = edited.length > 0 ? Object.fromEntries(edited) : { slot: item.slot };
    await correct(id, fields, edited.length > 0 ? "Corrected." : "Confirmed.")
      .then(closeDialog, (error) => (alert.textContent = error.message));
  });
  const form = el("form", { class: "fields", onsubmit: save },
    Object.entries({ ...LISTS, kind: ["Kind", kinds] }).map(([name, [label, options]]) =>
      field(label, name, select({ name }, options, item[name]))),
    Object.entries(TEXTS).map(([name, label]) =>
      field(label, name, el("input", { name, maxlength: 200, value: name === "price" ? item.price?.toFixed(2) : item[name] }))),
    Object.entries(SCALES).map(([name, [label, low, high]]) => field(label, name,
      el("input", { name, type: "range", min: 0, max: 1, step: 0.01, value: item[name] }),
      el("span", { class: "ends quiet" }, el("span", null, low), el("span", null, high)))),
    el("div", { class: "buttons" }, el("button", { class: "solid" }, "Save")));
  const before = Object.fromEntries(new FormData(form));
  return [form, alert];
}
