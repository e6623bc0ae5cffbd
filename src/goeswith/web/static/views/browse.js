import { call } from "../api.js";
import { caption, el, filterBar, message, picture, SLOTS } from "../parts.js";
import { changed, go, href, state, where } from "../state.js";

const PAGE = 48;

export async function browse(params) {
  const q = params.get("q");
  const slot = params.get("slot") ?? "";
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const { total, items } = await call("items", { q, slot, where: where(params), offset: (page - 1) * PAGE, limit: PAGE });
  const search = (event) => {
    event.preventDefault();
    go(changed({ q: event.target.q.value.trim(), page: null }));
  };
  const tab = (name, label) =>
    el("a", { id: `tab-${name}`, href: changed({ slot: name, page: null }), "aria-current": name === slot && "page" }, label);
  const turn = (to, label) => el("a", { class: "button", href: changed({ page: to }) }, label);
  const pages = Math.ceil(total / PAGE);
  return el("div", null,
    el("div", { class: "hero" },
      el("h1", null, "What goes with this?"),
      el("p", { class: "quiet" }, "Pick a garment, or drop a photo anywhere on this page."),
      el("form", { role: "search", onsubmit: search },
        el("input", { id: "q", name: "q", type: "search", value: q, placeholder: "Search the catalogue", "aria-label": "Search the catalogue" }),
        el("button", { id: "search" }, "Search"))),
    el("div", { class: "toolbar" },
      el("nav", { class: "tabs", "aria-label": "Slots" },
        tab("", "All"), Object.keys(state.catalog.slots).map((name) => tab(name, SLOTS[name]))),
      filterBar(params)),
    el("p", { class: "quiet" }, `${total.toLocaleString()} ${total === 1 ? "item" : "items"}`,
      q && [" · ", el("a", { href: href("match", { text: q }) }, `What goes with “${q}”?`)]),
    items.length === 0 && message("Nothing found", el("p", null, "Try other words, or fewer filters."),
      el("a", { class: "button", href: "#/" }, "Show everything")),
    el("div", { class: "grid" }, items.map((item) =>
      el("a", { class: "card", href: href("match", { id: item.id }) }, picture(item), caption(item)))),
    pages > 1 && el("nav", { class: "pages", "aria-label": "Pages" },
      page > 1 && turn(page - 1, "Previous"), `Page ${page} of ${pages}`, page < pages && turn(page + 1, "Next")));
}
