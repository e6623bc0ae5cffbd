import { call, url } from "../api.js";
import { el, message, picture, reporting, SLOTS, titleOf } from "../parts.js";
import { href, redraw, state } from "../state.js";

export async function saved() {
  const { looks } = await call("looks");
  if (looks.length === 0) {
    return message("No saved looks yet", el("p", null, "Pick a garment, build a look and save it."),
      el("a", { class: "button solid", href: "#/" }, "Browse"));
  }
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Saved looks"),
        el("p", { class: "quiet" }, "Train on the download, and the model learns your taste.")),
      el("a", { class: "button", href: url("looks.csv"), download: true }, "Download as outfits")),
    looks.map((look, at) => savedLook(look, look.name || `Look ${looks.length - at}`)));
}

function savedLook({ id, items, missing }, name) {
  const remove = reporting(async () => {
    if (!confirm(`Delete “${name}”?`)) return;
    await call(`looks/${encodeURIComponent(id)}`, {}, { method: "DELETE" });
    redraw();
  });
  const without = Object.keys(SLOTS).filter((slot) => !items.some((item) => item.slot === slot));
  return el("section", { "aria-label": name },
    el("div", { class: "heading" }, el("h2", null, name), el("div", { class: "buttons" },
      items.length > 0 && el("a", { class: "button", href: href("look", { pin: items.map((item) => item.id), without }) }, "Edit"),
      !state.catalog.read_only && el("button", { onclick: remove }, "Delete"))),
    missing.length > 0 && el("p", { class: "quiet" }, `No longer in the catalogue: ${missing.join(", ")}`),
    el("div", { class: "grid small" }, items.map((item) =>
      el("a", { class: "card", href: href("match", { id: item.id }) }, picture(item), el("span", { class: "title" }, titleOf(item))))));
}
