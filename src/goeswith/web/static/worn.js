// A photo of a whole outfit: its pieces' boxes, its score, and the likest items.
import { el } from "./dom.js";
import { SCORE_EXPLAINED, scoreOf } from "./looks.js";
import { itemCard, SLOTS, titleOf } from "./parts.js";
import { href, step } from "./router.js";

const WORTH_A_SWAP = 5;
const nameOf = ({ slot, color }) => `${color} ${slot}`.trim();

// A tap on a box asks about that piece alone, and a second tap about the whole outfit again.
export function boxedPhoto({ key, preview, pieces, picked, dismissed }) {
  const pick = (slot) => () => step((now) => ({ as: now.get("as") !== slot && slot, is: null, slot: null }));
  const dismiss = (slot) => () => step((now) => ({ dismiss: [...now.getAll("dismiss"), slot], as: null, is: null, slot: null }));
  const box = (piece) => {
    const node = el("button", { class: "box", key: `${key} ${piece.slot}`, "aria-label": nameOf(piece),
      "aria-pressed": String(picked === piece.slot), onclick: pick(piece.slot) }, el("span", null, piece.slot));
    const [left, top, right, bottom] = piece.shares.map((share) => 100 * share);
    node.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
    return node;
  };
  const area = ({ shares: [left, top, right, bottom] }) => (right - left) * (bottom - top);
  const kept = pieces.filter(({ slot }) => !dismissed.includes(slot));
  return el("div", { role: "group", "aria-label": "Pieces in the photo" },
    el("div", { class: "boxed" }, el("img", { key, src: preview, alt: "Your photo" }), [...kept].sort((a, b) => area(b) - area(a)).map(box)),
    el("div", { class: "buttons dismissals" },
      kept.map((piece) => el("button", { key: piece.slot, "aria-label": `Dismiss the ${piece.slot}`, onclick: dismiss(piece.slot) }, `${piece.slot} ×`)),
      (picked || dismissed.length > 0) && el("button", { class: "plain", onclick: () => step({ as: null, is: null, dismiss: null }) }, "All pieces")));
}

export function outfitPanel(verdict, pieces, { pieces: found, items }) {
  const weakest = verdict?.items?.find(({ id }) => id === verdict.weakest);
  const row = (piece) => {
    const alike = found.find(({ slot }) => slot === piece.slot)?.alike ?? [];
    return el("section", { key: piece.slot, "aria-label": `Like the ${piece.slot}` },
      el("div", { class: "grid four" },
        el("div", { class: "card" }, el("img", { class: "picture", key: piece.preview, src: piece.preview, alt: "" }),
          el("span", { class: "title" }, nameOf(piece)), el("span", { class: "quiet" }, "In the photo")),
        alike.length > 0 ? alike.map((id) => itemCard(items[id])) : el("p", { class: "quiet" }, `No ${SLOTS[piece.slot].toLowerCase()} are on offer.`)));
  };
  return el("div", { key: "outfit" },
    weakest && el("section", { class: "worth verdict", "aria-label": "Verdict" }, el("h2", null, scoreOf(verdict)),
      el("p", null, verdict.reason && `${verdict.reason} `, pieces.length > 2 && `The weakest piece is the ${weakest.title}. `, el("span", { class: "quiet" }, SCORE_EXPLAINED)),
      verdict.swap?.outfit_score > verdict.score + WORTH_A_SWAP && el("p", null, `With another ${weakest.slot === "shoes" ? "pair of shoes" : weakest.slot} it would score ${Math.floor(verdict.swap.outfit_score)}: `,
        el("a", { href: href("match", { id: verdict.swap.id }) }, titleOf(verdict.swap)))),
    el("div", { class: "heading" }, el("h2", null, "The likest things here")), pieces.map(row));
}
