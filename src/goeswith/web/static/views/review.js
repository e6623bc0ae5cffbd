// Going through a shop's products. Each decision holds at once, on product pages too.
import { call, send } from "../api.js";
import { describe } from "../describing.js";
import { caption, el, message, picture, reporting, SLOTS, titleOf } from "../parts.js";
import { picker } from "../picker.js";
import { changed, go, redraw, route, state } from "../state.js";

const PAGE = 30;
const ALTERNATIVES = 12;
const STATES = { no_look: "No good look", in_doubt: "In doubt", open: "To review", approved: "Approved" };

export async function review(params) {
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const { entries, counts, unchecked } = await call("review", { offset: (page - 1) * PAGE, limit: PAGE });
  if (unchecked > 0) setTimeout(() => route().path === "review" && redraw(), 500);
  if (entries.length === 0) return message("Nothing to review", el("p", null, "No published product here is a garment."));
  const sheet = await call("review/item", { id: params.get("id") ?? entries[0].item.id });
  // The list's order changes with each decision, so the address must name the product.
  if (!params.has("id")) history.replaceState(history.state, "", changed({ id: sheet.item.id }));
  const isOpen = ({ item }) => item.id === sheet.item.id || sheet.colors.some(({ id }) => id === item.id);
  const at = entries.findIndex(isOpen);
  const next = [...entries.slice(at + 1), ...entries].find((entry) => !isOpen(entry) && entry.state !== "approved");
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const turn = (to, label) => el("a", { class: "button", href: changed({ page: to, id: null }) }, label);
  return el("div", { class: "review" },
    productSheet(sheet, next?.item.id),
    el("nav", { class: "queue", "aria-label": "Products" },
      el("p", { class: "quiet" },
        Object.entries(STATES).filter(([name]) => counts[name]).map(([name, label]) => `${label}: ${counts[name]}`).join(" · "),
        unchecked > 0 && ` · Still checking ${unchecked}`),
      entries.map((entry) => el("a", { href: changed({ id: entry.item.id }), "aria-current": isOpen(entry) && "true" },
        picture(entry.item), el("span", null, el("span", { class: "title" }, titleOf(entry.item)),
          el("span", { class: `state ${entry.state}` }, STATES[entry.state])))),
      el("div", { class: "pages" }, page > 1 && turn(page - 1, "Previous"), page * PAGE < total && turn(page + 1, "More"))));
}

function productSheet({ item, colors, doubts, score, partners, rejected }, nextId) {
  const decide = (decision) => send("POST", "review/item", { id: item.id, ...decision });
  const acting = (decision) => reporting(() => decide(decision).then(redraw));

  async function choose(slot, leaving) {
    const others = partners.filter((each) => each.slot !== slot && each.slot !== "other").map(({ id }) => id);
    const { results } = await call("recommend", { item: [item.id, ...others], slot, k: ALTERNATIVES + 1 });
    picker(slot, results.filter(({ id }) => id !== leaving).slice(0, ALTERNATIVES),
      (chosen) => acting({ approve: [chosen.id], reject: leaving ? [leaving] : [] })());
  }

  const button = (label, piece, attributes) =>
    el("button", { id: `${label}-${piece.slot}`, "aria-label": `${label} ${titleOf(piece)}`, ...attributes }, label);
  const partner = (piece) => el("div", { class: "card piece", "data-slot": piece.slot }, picture(piece), caption(piece),
    el("div", { class: "buttons" },
      button("Approve", piece, { "aria-pressed": String(piece.approved), onclick: acting({ [piece.approved ? "undo" : "approve"]: [piece.id] }) }),
      button("Replace", piece, { onclick: reporting(() => choose(piece.slot, piece.id)) }),
      button("Reject", piece, { onclick: acting({ reject: [piece.id] }) })));
  const approveAll = reporting(async () => {
    await decide({ approve: partners.map(({ id }) => id) });
    go(changed({ id: nextId ?? item.id }));
  });
  const worn = [item, ...partners].map(({ slot }) => slot);
  const addable = Object.keys(state.catalog.slots).filter((slot) => slot !== "other" && !worn.includes(slot));
  return el("section", { class: "sheet", "aria-label": "Product" },
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, titleOf(item)), el("p", { class: "quiet" },
        partners.length === 0 ? "No good look. Its page shows nothing until you add a piece."
          : `${score === null ? "" : `${Math.floor(score)} out of 100. `}What you approve stays; the rest may change.`)),
      el("div", { class: "buttons" },
        partners.length > 0 && el("button", { id: "approve", class: "solid", onclick: approveAll }, "Approve look"),
        nextId && el("a", { id: "next", class: "button", href: changed({ id: nextId }) }, "Skip"))),
    doubts.map((doubt) => el("p", { class: "doubt" }, doubt)),
    colors.length > 1 && el("nav", { class: "tabs", "aria-label": "Colours" }, colors.map((each) =>
      el("a", { href: changed({ id: each.id }), "aria-current": each.id === item.id && "page" }, each.id.split(":").slice(1).join(" / ") || each.color || each.id))),
    el("div", { class: "grid look" },
      el("div", { class: "card piece given" }, picture(item), el("span", { class: "title" }, `This product: ${SLOTS[item.slot].toLowerCase()}`), caption(item)[1],
        el("div", { class: "buttons" }, el("button", { onclick: reporting(() => describe(item.id)) }, "Correct description"))),
      partners.map(partner)),
    item.slot !== "other" && el("div", { class: "buttons more" },
      addable.map((slot) => el("button", { onclick: reporting(() => choose(slot)) }, `Add ${slot}`))),
    rejected.length > 0 && el("section", { "aria-label": "Rejected" }, el("h2", null, "Rejected"),
      el("div", { class: "grid small" }, rejected.map((piece) => el("div", { class: "card piece" }, picture(piece), caption(piece),
        el("div", { class: "buttons" }, button("Undo", piece, { onclick: acting({ undo: [piece.id] }) })))))));
}
