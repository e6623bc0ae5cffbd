// A picture is a plain patch until it has loaded, and one that fails is tried again.
import { el } from "./dom.js";

export const BLANK = "static/blank.svg";
const MOST_TRIES = 3;

export const image = (src, attributes) => el("img", {
  key: src, owned: true, loading: "lazy", alt: "", src, ...attributes,
  onerror({ target }) {
    if (target.getAttribute("src") !== BLANK) Object.assign(target, { failed: target.src, tries: (target.tries ?? 0) + 1, src: BLANK });
  },
});

export function retryImages(isAnew = false) {
  for (const each of /** @type {any} */ (document.images)) {
    if (each.failed && (isAnew || each.tries < MOST_TRIES)) Object.assign(each, { src: each.failed, failed: null });
  }
}
