// Going through a shop's products. Each decision holds at once, on product pages too.
import { call, state } from "../api.js";
import { describeButton } from "../describing.js";
import { el } from "../dom.js";
import { scoreOf } from "../looks.js";
import { addable, addLabel, caption, colorOf, idsOf, message, ownPhoto, pieceButton, reporting, SLOTS, titleOf, warning } from "../parts.js";
import { ALTERNATIVES, pickMatch } from "../picker.js";
import { go, href, note, redraw, route, step, stepping } from "../router.js";
import { change, undo } from "../undo.js";

const PAGE = 30;
const STATES = { changed: "Approved, but changed", no_look: "No good look", in_doubt: "In doubt", open: "To review", approved: "Approved" };
const ORDER = Object.keys(SLOTS);
let told = {}; // What the latest decision said about other ones.

export async function review(params) {
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const { entries, counts, unchecked } = await call("review", { offset: (page - 1) * PAGE, limit: PAGE });
  if (page > 1 && entries.length === 0) return note({ page: null }) ?? review(route().params);
  if (unchecked > 0) setTimeout(() => route().path === "review" && redraw(), 500);
  if (entries.length === 0) return message("Nothing to review", el("p", null, "No published product here is a garment."));
  const [sheet, { actions: [last] }] = await Promise.all([
    call("review/item", { id: params.get("id") ?? entries[0].item.id }), call("undo", { limit: 1 })]);
  // The list's order changes with each decision, so the address must name the product.
  if (route().path === "review" && !route().params.has("id")) note({ id: sheet.item.id });
  const isOpen = ({ item }) => item.id === sheet.item.id || sheet.colors.some(({ id }) => id === item.id);
  const at = entries.findIndex(isOpen);
  const next = [...entries.slice(at + 1), ...entries].find((entry) => !isOpen(entry) && entry.state !== "approved");
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const turn = (to, label) => el("a", { class: "button", ...stepping({ page: to, id: null, narrow: null }, "new") }, label);
  return el("div", { class: "review" },
    productSheet(sheet, next?.item.id, last, params.has("narrow")),
    el("nav", { class: "queue", "aria-label": "Products" },
      el("p", { class: "quiet" },
        Object.entries(STATES).filter(([name]) => counts[name]).map(([name, label]) => `${label}: ${counts[name]}`).join(" · "),
        unchecked > 0 && ` · Still checking ${unchecked}`),
      entries.map((entry) => el("a", { key: entry.item.id, ...stepping({ id: entry.item.id, narrow: null }, "new"), "aria-current": isOpen(entry) && "true" },
        ownPhoto(entry.item), el("span", null, el("span", { class: "title" }, titleOf(entry.item)),
          el("span", { class: `state ${entry.state}` }, STATES[entry.state])))),
      el("div", { class: "pages" }, page > 1 && turn(page - 1, "Previous"), page * PAGE < total && turn(page + 1, "More"))));
}

function productSheet({ item, colors, doubts, conflicts, approved, score, partners, rejected }, nextId, last, narrow) {
  async function decide(decision) {
    const onUndone = () => (route().params.get("id") === item.id ? redraw() : go(href("review", { id: item.id })));
    const body = { id: item.id, narrow, whole: false, ...decision };
    const answer = await change("POST", "review/item", { body, onUndone, notice: (sheet) => `${sheet.change.label}.` });
    told = { ...answer.change, id: item.id };
  }
  const acting = (decision) => reporting(() => decide(decision).then(redraw));

  async function choose(slot, leaving) {
    const { gender, age } = await call("description", { id: item.id });
    const sameLine = [`age${age === "child" ? "=" : "!="}child`, gender && `gender!=${gender === "men" ? "women" : "men"}`];
    const others = idsOf(partners.filter((each) => !leaving.includes(each.id) && each.slot !== "other"));
    const asked = () => call("recommend", { item: [item.id, ...others], slot, wearable: true, k: 2 * ALTERNATIVES });
    const isOffered = ({ id, added }) => !added && !idsOf([...partners, ...colors]).includes(id);
    return pickMatch(slot, asked, isOffered, (chosen) => decide({ approve: [chosen.id], reject: leaving }).then(redraw), sameLine);
  }

  const partner = (piece) => el("div", { class: "card piece", key: piece.slot, "data-slot": piece.slot }, ownPhoto(piece), caption(piece),
    el("div", { class: "buttons" },
      pieceButton("Approve", piece, { "aria-pressed": String(piece.approved), onclick: acting({ [piece.approved ? "undo" : "approve"]: [piece.id] }) }),
      pieceButton("Replace", piece, { onclick: reporting(() => choose(piece.slot, [piece.id])) }),
      pieceButton("Reject", piece, { onclick: acting({ reject: [piece.id] }) })));
  const approveAll = reporting(async () => {
    await decide({ approve: idsOf(partners), whole: true });
    if (nextId && !narrow && told.notes.length === 0) step({ id: nextId }, "new");
    else redraw();
  });
  const standing = approved ? "Approved: its page shows these pieces and no others." : "A decision changes that piece alone.";
  return el("section", { class: "sheet", "aria-label": "Product" },
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, titleOf(item)), el("p", { class: "quiet" },
        partners.length === 0 ? `${approved ? "No approved piece can be shown" : "No good look"}, so its page shows nothing.`
          : `${score === null ? "" : `${scoreOf({ score })}. `}${standing}`)),
      el("div", { class: "buttons" },
        partners.length > 0 && el("button", { id: "approve", class: "solid", onclick: approveAll }, "Approve look"),
        nextId && el("a", { id: "next", class: "button", ...stepping({ id: nextId, narrow: null }, "new") }, "Skip"))),
    [...new Set([...(told.id === item.id && told.action === last?.id ? told.notes : []), ...conflicts, ...doubts])].map(warning),
    colors.length > 1 && el("nav", { class: "tabs", "aria-label": "Colours" }, colors.map((each) =>
      el("a", { ...stepping({ id: each.id }), "aria-current": each.id === item.id && "page" }, each.id.split(":").slice(1).join(" / ") || each.color || each.id))),
    [item, ...partners].some(colorOf) && el("label", { class: "scope" },
      el("input", { type: "checkbox", checked: narrow, onchange: ({ target }) => step({ narrow: target.checked && 1 }) }),
      "Decide for these colours only, not for all colours of both products"),
    el("div", { class: "grid look" },
      el("div", { class: "card piece given" }, ownPhoto(item), el("span", { class: "title" }, `This product: ${item.slot}`), caption(item)[1],
        el("div", { class: "buttons" }, describeButton(item))),
      [...partners].sort((a, b) => ORDER.indexOf(a.slot) - ORDER.indexOf(b.slot)).map(partner)),
    item.slot !== "other" && el("div", { class: "buttons more" },
      addable([item, ...partners], state.catalog.slots).map((slot) => el("button", { onclick: reporting(() => choose(slot, [])) }, addLabel([item, ...partners], slot)))),
    last && el("p", { class: "quiet more last" }, `Last change: ${last.label}. `,
      el("button", { class: "plain", onclick: reporting(() => undo(last.id)) }, "Undo that")),
    rejected.length > 0 && el("section", { "aria-label": "Rejected" }, el("h2", null, "Rejected"),
      el("div", { class: "grid small" }, rejected.map((piece) => el("div", { class: "card piece" }, ownPhoto(piece),
        caption(piece, colorOf(piece) && (piece.all_colors ? "All colours" : colorOf(piece))),
        el("div", { class: "buttons" }, pieceButton("Allow again", piece, { onclick: acting({ undo: [piece.id] }) })))))));
}
