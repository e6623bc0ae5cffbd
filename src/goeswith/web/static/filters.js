// The filters, which stay as they are from page to page.
import { state } from "./api.js";
import { el } from "./dom.js";
import { counted, select } from "./parts.js";
import { step, typed } from "./router.js";

// 19.99, 19,99 or 1.299,00, which the server reads alike. 1,299 could be either, so it is not used.
const AMOUNT = /^(\d+([.,]\d{0,2})?|\d{1,3}([.,]\d{3})+[.,]\d{1,2})$/;
const amountIn = (text) => (text ?? "").replace(/[\s\p{Sc}]/gu, "").match(AMOUNT)?.[0];

export function where(params, isOfOnePiece = true) {
  const [color, price] = [isOfOnePiece && params.get("color"), amountIn(params.get("price"))];
  return [color && `color_family=${color}`, price && `price<=${price}`, params.has("stock") && "in_stock=any"];
}

export function filterBar(params, ...more) {
  const { colors, has_prices, has_stock } = state.catalog;
  const setting = (name, read) => ({ target }) => typed({ [name]: read(target), page: null });
  const isOdd = Boolean(params.get("price")?.trim()) && !amountIn(params.get("price"));
  return el("div", { class: "filters", role: "group", "aria-label": "Filters" },
    colors.length > 0 && el("label", { key: "color" }, "Colour",
      select({ id: "color", onchange: setting("color", ({ selectedIndex, value }) => (selectedIndex ? value : "")) },
        [["", "Any"], ...colors.map((color) => [color, color])], params.get("color"))),
    has_prices && el("label", { key: "price" }, "Price up to",
      el("input", { id: "price", inputmode: "decimal", autocomplete: "off", maxlength: 15, value: params.get("price"),
        "aria-invalid": isOdd && "true", oninput: setting("price", ({ value }) => value) })),
    has_stock && el("label", { key: "stock" },
      el("input", { id: "stock", type: "checkbox", checked: !params.has("stock"),
        onchange: setting("stock", ({ checked }) => (checked ? "" : "any")) }), "In stock only"),
    more, isOdd && el("span", { class: "mark" }, "Write the price like 19.99"));
}

// What the filters and the stock keep out, with the way to see it.
export function hiddenNote({ filters, stock }, noun = "item") {
  const undo = (label, values) => el("button", { class: "plain", key: label, onclick: () => step(values) }, label);
  return (filters > 0 || stock > 0) && el("p", { class: "quiet hidden-note" },
    filters > 0 && [`The filters hide ${counted(filters, noun)}. `, undo("Clear the filters", { color: null, price: null, tag: null }), " "],
    stock > 0 && [`${counted(stock, `sold-out ${noun}`)} ${stock === 1 ? "is" : "are"} hidden. `, undo("Show sold out", { stock: "any" })]);
}
