// A dialog for choosing one of some matches.
import { caption, el, percentile, picture, reasons, SLOTS } from "./parts.js";

export function picker(slot, items, onChoice) {
  const pick = (item) => () => {
    dialog.close();
    onChoice(item);
  };
  const dialog = el("dialog", { "aria-label": SLOTS[slot], onclose: () => dialog.remove() },
    el("div", { class: "heading" }, el("h2", null, SLOTS[slot]), el("button", { onclick: () => dialog.close() }, "Close")),
    items.length === 0 && el("p", null, "Nothing else is left after stock, filters and rules."),
    el("div", { class: "grid four" }, items.map((item) => el("div", { class: "card" },
      el("button", { class: "bare", onclick: pick(item) }, picture(item), percentile(item), caption(item)), reasons(item)))));
  document.body.append(dialog);
  dialog.showModal();
}
