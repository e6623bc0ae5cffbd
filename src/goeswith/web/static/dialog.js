// The one dialog. It never outlives its page, and a second click does not open another.
import { el } from "./dom.js";

let dialog = /** @type {HTMLDialogElement | null} */ (null);
let turn = 0;

export function closeDialog() {
  turn += 1;
  dialog?.close();
}

export async function openDialog(title, content, kind) {
  closeDialog();
  const own = turn;
  const children = await content();
  if (own !== turn) return;
  const opened = (dialog = el("dialog", { class: kind, "aria-label": title, onclose: () => opened.remove() },
    el("div", { class: "heading" }, el("h2", null, title), el("button", { onclick: closeDialog }, "Close")), children));
  // The second half of a double click would choose whatever has appeared under the pointer.
  let isBegun = false;
  opened.addEventListener("click", (event) => {
    isBegun ||= event.detail < 2;
    if (!isBegun) event.stopPropagation();
  }, true);
  document.body.append(opened);
  opened.showModal();
}
