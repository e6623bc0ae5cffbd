import { call, refused, state } from "../api.js";
import { el } from "../dom.js";
import { filterBar, hiddenNote, where } from "../filters.js";
import { chips } from "../occasions.js";
import { counted, itemCard, message, select, SLOTS, warnings } from "../parts.js";
import { href, note, redraw, route, stepping, typed } from "../router.js";
import { choosable, selectButton, selectionBar } from "../selection.js";

const PAGE = 48;

export async function browse(params) {
  const q = params.get("q")?.trim();
  const slot = params.get("slot") ?? "";
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const { slots, read_only, has_retired, is_wardrobe, tags } = state.catalog;
  const [tag, isChoosing] = [tags.includes(params.get("tag")) && params.get("tag"), params.has("select") && !read_only];
  const isRetired = has_retired && params.has("retired");
  const asked = { q, slot, where: [...where(params), isRetired && "published=no", tag && `tags="${tag}"`], offset: (page - 1) * PAGE, limit: PAGE };
  const { total = 0, items = [], hidden, by_meaning, understood, notes, refusal } = await call("items", asked).catch(refused);
  const search = (event) => {
    event.preventDefault();
    redraw();
  };
  const tab = (name, label) =>
    el("a", { id: `tab-${name}`, ...stepping({ slot: name, page: null }), "aria-current": name === slot && "page" }, label);
  const turn = (to, label) => el("a", { class: "button", ...stepping({ page: to }, "new") }, label);
  const pages = Math.max(Math.ceil(total / PAGE), 1);
  if (page > pages && String(route().params) === String(params)) return note({ page: pages }) ?? browse(route().params);
  return el("div", null,
    el("div", { class: "hero" },
      el("h1", null, "What goes with this?"),
      el("p", { class: "quiet" }, "Pick a garment, or drop a photo anywhere on this page.",
        !read_only && [" ", el("a", { href: "#/add" }, "Add garments")]),
      el("form", { role: "search", onsubmit: search },
        el("input", { id: "q", type: "search", value: params.get("q"), maxlength: 200, placeholder: "Search, as in “warm blue top”",
          "aria-label": "Search the catalogue", oninput: ({ target }) => typed({ q: target.value, page: null }) }),
        el("button", { id: "search" }, "Search"))),
    el("div", { class: "toolbar" },
      el("nav", { class: "tabs", "aria-label": "Slots" }, tab("", "All"), Object.keys(slots).map((name) => tab(name, SLOTS[name]))),
      filterBar(params, tags.length > 0 && el("label", { key: "tag" }, "Tag",
        select({ id: "tag", onchange: ({ target }) => typed({ tag: target.selectedIndex > 0 && target.value, page: null }) }, [["", "Any"], ...tags.map((each) => [each, each])], tag)),
      has_retired && el("label", { key: "retired" },
        el("input", { type: "checkbox", checked: isRetired, onchange: ({ target }) => typed({ retired: target.checked && 1, page: null }) }),
        is_wardrobe ? "Retired" : "Unpublished"), selectButton(isChoosing))),
    isChoosing && selectionBar(items, Boolean(isRetired)),
    warnings(refusal, notes), chips(understood),
    el("p", { class: "quiet" }, counted(total, "item"), by_meaning && total > 0 && ", the closest in meaning",
      q && [" · ", el("a", { href: href("match", { text: q }) }, `What goes with “${q}”?`)]),
    hidden && !isRetired && hiddenNote(hidden),
    items.length === 0 && message("Nothing found",
      el("a", { class: "button", ...stepping({ q: null, slot: null, color: null, price: null, retired: null, tag: null, page: null }) }, "Show everything")),
    el("div", { class: "grid" }, items.map((item) => (isChoosing ? choosable(item) : itemCard(item, `item-${item.id}`)))),
    pages > 1 && el("nav", { class: "pages", "aria-label": "Pages" },
      page > 1 && turn(page - 1, "Previous"), `Page ${page} of ${pages}`, page < pages && turn(page + 1, "Next")));
}
