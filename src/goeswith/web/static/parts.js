// Pieces that the views share.
import { ask, state, url } from "./api.js";
import { byId, el } from "./dom.js";
import { BLANK, image } from "./images.js";
import { href } from "./router.js";

export const SLOTS = {
  top: "Tops", bottom: "Bottoms", dress: "Dresses", outerwear: "Outerwear",
  shoes: "Shoes", bag: "Bags", accessory: "Accessories", other: "Other",
};

export const titleOf = (item) => item.title || item.id;
export const idsOf = (items) => items.map(({ id }) => id);
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

const pictureFrom = (path) => (item) => (item.has_photo
  ? image(item.preview ?? url(path, { id: item.id, v: state.health?.photos }), { class: "picture" })
  : el("div", { class: "picture blank" }, "No photo"));

export const picture = pictureFrom("cutout");
export const ownPhoto = pictureFrom("thumbnail"); // As a shop's customers see it.

const drawings = new Map();

// A picture that the server draws. One of an outside photo has no address, and so is fetched here.
export function drawn(path, values, outside, attributes) {
  if (!outside?.photo) return image(url(path, values), attributes);
  const key = `${outside.key} ${url(path, values)}`;
  if (!drawings.has(key)) drawings.set(key, ask(path, values, outside.photo).then(URL.createObjectURL));
  const node = image(BLANK, { ...attributes, key });
  drawings.get(key).then((src) => (node.src = src), () => drawings.delete(key));
  return node;
}

// A product's colours may share a photo and a title.
export const colorOf = ({ handle, id, color }) => (handle && handle !== id ? color : "");

export function caption(item, color = colorOf(item)) {
  const marks = [item.in_stock === false && "Sold out", item.published === false && (item.handle ? "Unpublished" : "Retired"), item.in_wash && "In the wash"];
  return [el("span", { class: "title" }, titleOf(item)),
    el("span", { class: "quiet" }, [color, item.price?.toFixed(2)].filter(Boolean).join(" · "),
      marks.map((mark) => mark && el("span", { class: "mark" }, mark)))];
}

export const itemLink = (item, attributes, ...children) =>
  el(item.isOutside ? "div" : "a", { key: item.id, href: !item.isOutside && href("match", { id: item.id }), ...attributes }, children);

export const itemCard = (item, id) => itemLink(item, { class: "card", id }, picture(item), caption(item));

// Rounded down, so that nothing claims to beat all; the best of a large slot differ only in tenths.
export function percentile({ percentile }) {
  const steps = percentile > 99 ? 10 : 1;
  return el("span", { class: "percentile" }, `Beats ${Math.floor(percentile * steps) / steps}%`);
}

export const reasons = (item) =>
  el("ul", { class: "reasons" }, item.reasons.map((reason) => el("li", null, reason)));

export const message = (heading, ...rest) =>
  el("div", { class: "message" }, el("h2", null, heading), rest);

export const warning = (text) => text && el("p", { class: "warning", role: "alert" }, text);

// The notes of one answer or of several, each said once.
export const warnings = (...notes) => [...new Set(notes.flat())].map(warning);

let noticeTimer;
export function notify(text, undo) {
  const button = byId("undo");
  byId("notice").textContent = text;
  button.hidden = !undo;
  button.onclick = undo ? reporting(undo) : null;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(""), undo ? 10_000 : 5000);
}

// The notice stays for as long as the work takes.
export async function meanwhile(text, work) {
  notify(text);
  clearTimeout(noticeTimer);
  return work.finally(() => byId("notice").textContent === text && notify(""));
}

// A handler that tells of its failure. A double click counts once, even if the page changed between.
export const reporting = (action) => async (event, ...rest) => {
  const control = event.currentTarget;
  if (event.type === "submit") event.preventDefault();
  if (event.detail > 1 || control.isActing) return;
  control.isActing = event.type === "click" || event.type === "submit";
  try {
    await action(event, ...rest);
  } catch (error) {
    notify(error.message);
    if (error.status === 404) dispatchEvent(new Event("outdated"));
  } finally {
    control.isActing = false;
  }
};

export const select = (attributes, options, chosen) =>
  el("select", attributes,
    options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));

export const pieceButton = (label, item, attributes) =>
  el("button", { key: label, "aria-label": `${label} ${titleOf(item)}`, ...attributes }, label);

// The slots that a look of these items still has room for. A top or a dress may take a second layer.
export function addable(items, slots) {
  const count = (...wanted) => items.filter(({ slot }) => wanted.includes(slot)).length;
  const clashes = { bottom: ["dress"], dress: ["top", "bottom"] };
  return Object.keys(slots).filter((slot) =>
    slot === "accessory" || (slot === "top" ? count("top", "dress") < 2 : slot !== "other" && !count(slot, ...(clashes[slot] ?? []))));
}

export const addLabel = (items, slot) =>
  (slot === "top" && items.some((item) => ["top", "dress"].includes(item.slot)) ? "Add a layer" : `Add ${slot}`);
