// Adding garments. They are sent one after another, also while another page is open.
import { ask, call, catalogChanged, refused, send, state } from "../api.js";
import { describeButton } from "../describing.js";
import { byId, el } from "../dom.js";
import { caption, counted, itemLink, meanwhile, message, notify, picture, reporting, SLOTS, warning } from "../parts.js";
import { checkSize } from "../photos.js";
import { redraw, route } from "../router.js";
import { change } from "../undo.js";

// Both outlive a reload. A phone may close the page without a word, so what is waiting is noted too.
const [ADDED, WAITING] = ["added", "waiting"].map((name) => `goeswith ${location.pathname} ${name}`);
const [added, cutOff] = [new Map(recalled("sessionStorage", ADDED)), recalled("localStorage", WAITING)]; // Whether each was there already.
const [waiting, unsent] = /** @type {string[][]} */ ([[], []]);
let failures = cutOff.length > 0 ? [`The page closed before ${counted(cutOff.length, "photo")} had been added: ${cutOff.join(", ")}. Choose them again.`] : [];
let queue = Promise.resolve();

// A browser that blocks cookies refuses its storage too.
function recalled(storage, key, value) {
  try {
    const store = /** @type {any} */ (window[storage]);
    if (value) store.setItem(key, JSON.stringify(value));
    return JSON.parse(store.getItem(key)) ?? [];
  } catch {
    return [];
  }
}

function update() {
  recalled("sessionStorage", ADDED, [...added]);
  recalled("localStorage", WAITING, [...unsent, ...waiting]);
  if (route().path === "add") redraw();
}

export function addPhotos(files, slot, corrected) {
  if (waiting.length === 0) [failures, unsent.length] = [[], 0];
  for (const file of files) {
    waiting.push(file.name);
    queue = queue.then(async () => {
      try {
        checkSize(file);
        const { items, already, notes } = await ask("garments", { slot }, file);
        for (const { id } of items) added.set(id, already.includes(id));
        if (corrected) await send("PUT", "slot", { id: items[0].id, slot: corrected });
        failures.push(...notes.map((note) => `${file.name}: ${note}`));
        catalogChanged();
      } catch (error) {
        failures.push(`${file.name}: ${error.message}`);
        if (!error.status) unsent.push(file.name); // It may be the page's closing that cut it off.
      }
      waiting.shift();
      update();
    });
  }
  update();
}

const chooser = (id, label, onFiles, attributes, kind) => [
  el("button", { key: `${id} button`, class: kind, onclick: () => byId(id).click() }, label),
  el("input", { id, type: "file", hidden: true, accept: "image/*", ...attributes, onchange: reporting(({ target }) => {
    const files = [...target.files];
    target.value = "";
    return files.length > 0 && onFiles(files);
  }) })];

export const newPhotoButton = (item) => !item.handle && chooser("new-photo", "Replace photo", async ([photo]) => {
  checkSize(photo);
  await meanwhile("Reading the photo…", change("PUT", "garments/photo", { values: { id: item.id }, photo, notice: "It has its new photo, and keeps its history." }));
  redraw();
});

export const removeButton = (item, then) => item.added && el("button", { key: "remove", onclick: reporting(async () => {
  if (!confirm("Delete this garment and its photo? This cannot be undone.")) return;
  await call("garments", { id: item.id }, { method: "DELETE" });
  catalogChanged();
  notify("Deleted, with its photo.");
  then();
}) }, "Delete");

addEventListener("beforeunload", (event) => waiting.length > 0 && event.preventDefault());

export async function add() {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "Garments cannot be added to it."));
  const items = (await Promise.all([...added.keys()].reverse().map((id) => call("item", { id }).catch(refused))))
    .filter(({ id }) => id); // One may have been removed since.
  const known = items.filter(({ id }) => added.get(id)).length;
  const tally = [items.length > known && `${counted(items.length - known, "garment")} added.`,
    known > 0 && `${counted(known, "photo")} ${known === 1 ? "was" : "were"} there already.`].filter(Boolean).join(" ");
  if (waiting.length === 0 && cutOff.splice(0).length > 0) recalled("localStorage", WAITING, []);
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Add garments"),
        el("p", { class: "quiet" }, "Best laid flat or on a hanger. A photo of a whole outfit adds each piece. Its place and date are not kept.")),
      el("div", { class: "buttons" },
        chooser("garments", "Choose photos", addPhotos, { multiple: true }, "solid"),
        chooser("camera", "Take a photo", addPhotos, { capture: "environment" }))),
    el("p", { "aria-live": "polite" }, waiting.length > 0 ? `Adding ${counted(waiting.length, "photo")}… Keep this page open.` : tally,
      waiting.length === 0 && items.length > 0 && [" ", el("a", { href: "#/today" }, "See today’s looks")]),
    failures.map(warning),
    el("div", { class: "grid" }, items.map((item) => el("div", { class: "card piece", key: item.id },
      itemLink(item, null, picture(item), caption(item)),
      el("span", { class: item.slot === "other" ? "mark" : "quiet" }, item.slot === "other" ? "Taken for no garment" : SLOTS[item.slot]),
      added.get(item.id) && el("span", { class: "mark" }, "It was there already."),
      el("div", { class: "buttons" }, describeButton(item), removeButton(item, redraw))))));
}
