// Adding garments. They are sent one after another, also while another page is open.
import { ask, call, catalogChanged, state } from "../api.js";
import { describeButton } from "../describing.js";
import { el } from "../dom.js";
import { caption, counted, itemLink, message, picture, SLOTS, warning } from "../parts.js";
import { checkSize } from "../photos.js";
import { redraw, route } from "../router.js";

const added = new Set();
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
        for (const { id } of (await ask("garments", { slot }, file)).items) added.add(id);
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

addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());

export async function add() {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "Garments cannot be added to it."));
  const items = await Promise.all([...added].reverse().map((id) => call("item", { id })));
  const onchange = ({ target }) => {
    addPhotos([...target.files]);
    target.value = "";
  };
  const chooser = (id, label, attributes, kind) => [
    el("button", { class: kind, onclick: () => document.getElementById(id).click() }, label),
    el("input", { id, type: "file", hidden: true, onchange, ...attributes })];
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Add garments"),
        el("p", { class: "quiet" }, "Best laid flat or on a hanger. A photo of a whole outfit adds each piece. Its place and date are not kept.")),
      el("div", { class: "buttons" },
        chooser("garments", "Choose photos", { multiple: true, accept: "image/*,.heic,.heif,.avif" }, "solid"),
        chooser("camera", "Take a photo", { accept: "image/*", capture: "environment" }))),
    el("p", { "aria-live": "polite" }, waiting > 0 ? `Adding ${counted(waiting, "photo")}…` : items.length > 0 && `${counted(items.length, "garment")} added.`),
    failures.map(warning),
    el("div", { class: "grid" }, items.map((item) => el("div", { class: "card piece", key: item.id },
      itemLink(item, null, picture(item), caption(item)),
      el("span", { class: item.slot === "other" ? "mark" : "quiet" }, item.slot === "other" ? "Taken for no garment" : SLOTS[item.slot]),
      el("div", { class: "buttons" }, describeButton(item))))));
}
