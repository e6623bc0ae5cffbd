// Choosing several pieces in Browse, and changing them at once.
import { catalogChanged, state } from "./api.js";
import { LISTS, TEXTS } from "./describing.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { caption, counted, picture, reporting, select } from "./parts.js";
import { redraw, step } from "./router.js";
import { change } from "./undo.js";
import { wash, wear } from "./wearing.js";

const KEPT = "(unchanged)";
const chosen = new Map(); // They stay chosen through searches and pages.
let names;

export function selectButton(isOn) {
  if (!isOn || names !== state.health?.names) chosen.clear();
  names = state.health?.names;
  return !state.catalog.read_only && el("button", { id: "select", "aria-pressed": String(isOn), onclick: () => step({ select: !isOn && 1 }) }, isOn ? "Done" : "Select");
}

function choose(items, isChosen) {
  for (const item of items) chosen[isChosen ? "set" : "delete"](item.id, item);
  redraw();
}

export const choosable = (item) => el("label", { class: "card tick chosen", key: item.id }, picture(item),
  el("input", { type: "checkbox", checked: chosen.has(item.id), onchange: ({ target }) => choose([item], target.checked) }), el("span", null, caption(item)));

async function edit(path, body, notice) {
  await change("PUT", path, { body: { ids: [...chosen.keys()], ...body }, notice });
  closeDialog();
  catalogChanged();
  redraw();
}

function dialogForm(onSubmit, ...children) {
  const alert = el("p", { class: "mark", role: "alert" });
  const submit = reporting((event) => onSubmit(event).catch((error) => (alert.textContent = error.message)));
  return [el("form", { class: "fields", onsubmit: submit }, children), alert];
}

const field = (label, input) => el("label", { class: "field" }, el("span", null, label), input);

const tagForm = () => dialogForm(
  ({ target, submitter }) => edit("tags", { [submitter?.name ?? "add"]: [target.tags.value] }, "The tags were changed."),
  field("Tags, with commas between them", el("input", { name: "tags", required: true, maxlength: 200, list: "known-tags", autocapitalize: "none" })),
  el("datalist", { id: "known-tags" }, state.catalog.tags.map((value) => el("option", { value }))),
  el("div", { class: "buttons codes" }, el("button", { name: "add", class: "solid" }, "Add"), el("button", { name: "remove" }, "Remove")));

const fieldsForm = () => dialogForm(
  async ({ target }) => {
    const edited = [...new FormData(target)].filter(([name, value]) => value !== (name in TEXTS ? "" : KEPT));
    await (edited.length > 0 ? edit("descriptions", { fields: Object.fromEntries(edited) }, "Corrected.") : closeDialog());
  },
  Object.entries({ ...LISTS, kind: ["Kind", state.catalog.kinds.map((kind) => [kind, kind])] })
    .map(([name, [label, options]]) => field(label, select({ name }, [[KEPT, KEPT], ...options], KEPT))),
  ["color", "pattern", "material", "price"].map((name) => field(TEXTS[name], el("input", { name, maxlength: 200, placeholder: KEPT }))),
  el("div", { class: "buttons codes" }, el("button", { class: "solid" }, "Save")));

export function selectionBar(shown, isRetired) {
  for (const item of shown) if (chosen.has(item.id)) chosen.set(item.id, item);
  const [items, hasAll] = [[...chosen.values()], shown.every(({ id }) => chosen.has(id))];
  const [title, isWashed] = [counted(items.length, "piece"), items.length > 0 && items.every(({ in_wash }) => in_wash)];
  const action = (label, act) => el("button", { key: label, disabled: items.length === 0, onclick: reporting(act) }, label);
  const retire = async () => {
    await edit("descriptions", { fields: { published: String(isRetired) } }, isRetired ? "They are back." : "Retired.");
    chosen.clear();
  };
  return el("div", { class: "buttons selection", role: "group", "aria-label": "Selection" }, el("strong", null, title),
    el("button", { class: "plain", onclick: () => choose(hasAll ? items : shown, !hasAll) }, hasAll ? "None" : "All shown"),
    action("Tag", () => openDialog(`Tag ${title}`, tagForm, "narrow")), action("Correct", () => openDialog(`Correct ${title}`, fieldsForm, "narrow")),
    action(isWashed ? "Back from the wash" : "To the wash", () => wash(items, isWashed)), action("Wear today", () => wear(items)),
    action(isRetired ? "Bring back" : "Retire", retire));
}
