// Pieces that the views share. Text only ever enters the page as text nodes.
import { url } from "./api.js";
import { changed, go, state } from "./state.js";

export const SLOTS = {
  top: "Tops", bottom: "Bottoms", dress: "Dresses", outerwear: "Outerwear",
  shoes: "Shoes", bag: "Bags", accessory: "Accessories", other: "Other",
};

export function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const titleOf = (item) => item.title || item.id;

export function picture(item) {
  if (!item.has_photo) return el("div", { class: "picture blank" }, "No photo");
  const src = item.uploaded ? state.photoUrl : url("thumbnail", { id: item.id });
  const image = el("img", { class: "picture", src, alt: "", loading: "lazy" });
  image.onerror = () => image.replaceWith(el("div", { class: "picture blank" }, "No preview"));
  return image;
}

export const caption = (item) => [
  el("span", { class: "title" }, titleOf(item)),
  el("span", { class: "quiet" },
    [item.price?.toFixed(2), item.in_stock === false && "Sold out"].filter(Boolean).join(" · ")),
];

// Rounded down, so that nothing claims to beat all; the best of a large slot differ only in tenths.
export function percentile({ percentile }) {
  const steps = percentile > 99 ? 10 : 1;
  return el("span", { class: "percentile" }, `Beats ${Math.floor(percentile * steps) / steps}%`);
}

export const reasons = (item) =>
  el("ul", { class: "reasons" }, item.reasons.map((reason) => el("li", null, reason)));

export const message = (heading, ...rest) =>
  el("div", { class: "message" }, el("h2", null, heading), rest);

let noticeTimer;
export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), 5000);
}

export const reporting = (action) => (event) => action(event).catch((error) => notify(error.message));

export const select = (attributes, options, chosen) =>
  el("select", attributes,
    options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));

export function filterBar(params) {
  const { colors, has_prices, has_stock } = state.catalog;
  const set = (name, value) => go(changed({ [name]: value, page: null, n: null }));
  const colorOptions = [["", "Any"], ...colors.map((color) => [color, color])];
  return el("div", { class: "filters", role: "group", "aria-label": "Filters" },
    colors.length > 0 && el("label", null, "Colour",
      select({ id: "color", onchange: ({ target }) => set("color", target.selectedIndex && target.value || "") },
        colorOptions, params.get("color"))),
    has_prices && el("label", null, "Price up to",
      el("input", { id: "price", type: "number", min: 0, step: "any", value: params.get("price"),
        onchange: ({ target }) => set("price", target.value) })),
    has_stock && el("label", null,
      el("input", { id: "stock", type: "checkbox", checked: !params.has("stock"),
        onchange: ({ target }) => set("stock", target.checked ? "" : "any") }), "In stock only"));
}
