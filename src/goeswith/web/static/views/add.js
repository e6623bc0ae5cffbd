// Adding garments. They are sent one after another, also while another page is open.
import { ask, call, catalogChanged, refused, state } from "../api.js";
import { describeButton } from "../describing.js";
import { byId, el } from "../dom.js";
import { caption, counted, itemLink, message, notify, picture, reporting, SLOTS, warning } from "../parts.js";
import { checkSize } from "../photos.js";
import { redraw, route } from "../router.js";

const added = new Map(); // Whether each was there already.
let failures = [];
let waiting = 0;
let queue = Promise.resolve();

const update = () => route().path === "add" && redraw();

export function addPhotos(files, slot) {
  if (waiting === 0) failures = [];
  for (const file of files) {
    waiting += 1;
    queue = queue.then(async () => {
      try {
        checkSize(file);
        const { items, already } = await ask("garments", { slot }, file);
        for (const { id } of items) added.set(id, already.includes(id));
        catalogChanged();
      } catch (error) {
        failures.push(`${file.name}: ${error.message}`);
      }
      waiting -= 1;
      update();
    });
  }
  update();
}

export const removeButton = (item, then) => item.added && el("button", { key: "remove", onclick: reporting(async () => {
  if (!confirm("Delete this garment and its photo? This cannot be undone.")) return;
  await call("garments", { id: item.id }, { method: "DELETE" });
  catalogChanged();
  notify("Deleted, with its photo.");
  then();
}) }, "Delete");

addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());

export async function add() {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "Garments cannot be added to it."));
  const items = (await Promise.all([...added.keys()].reverse().map((id) => call("item", { id }).catch(refused))))
    .filter(({ id }) => id); // One may have been removed since.
  const known = items.filter(({ id }) => added.get(id)).length;
  const tally = [items.length > known && `${counted(items.length - known, "garment")} added.`,
    known > 0 && `${counted(known, "photo")} ${known === 1 ? "was" : "were"} there already.`].filter(Boolean).join(" ");
  const onchange = ({ target }) => {
    addPhotos([...target.files]);
    target.value = "";
  };
  const chooser = (id, label, attributes, kind) => [
    el("button", { class: kind, onclick: () => byId(id).click() }, label),
    el("input", { id, type: "file", hidden: true, onchange, ...attributes })];
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Add garments"),
        el("p", { class: "quiet" }, "Best laid flat or on a hanger. A photo of a whole outfit adds each piece. Its place and date are not kept.")),
      el("div", { class: "buttons" },
        chooser("garments", "Choose photos", { multiple: true, accept: "image/*,.heic,.heif,.avif" }, "solid"),
        chooser("camera", "Take a photo", { accept: "image/*", capture: "environment" }))),
    el("p", { "aria-live": "polite" }, waiting > 0 ? `Adding ${counted(waiting, "photo")}…` : tally),
    failures.map(warning),
    el("div", { class: "grid" }, items.map((item) => el("div", { class: "card piece", key: item.id },
      itemLink(item, null, picture(item), caption(item)),
      el("span", { class: item.slot === "other" ? "mark" : "quiet" }, item.slot === "other" ? "Taken for no garment" : SLOTS[item.slot]),
      added.get(item.id) && el("span", { class: "mark" }, "It was there already."),
      el("div", { class: "buttons" }, describeButton(item), removeButton(item, redraw))))));
}
