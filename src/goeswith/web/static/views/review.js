// Going through a shop's products. Each decision holds at once, on product pages too.
import { call, send, state } from "../api.js";
import { describeButton } from "../describing.js";
import { el } from "../dom.js";
import { scoreOf } from "../looks.js";
import { addable, caption, idsOf, message, picture, pieceButton, reporting, titleOf, warning } from "../parts.js";
import { ALTERNATIVES, pickMatch } from "../picker.js";
import { note, redraw, route, step, stepping } from "../router.js";

const PAGE = 30;
const STATES = { no_look: "No good look", in_doubt: "In doubt", open: "To review", approved: "Approved" };

export async function review(params) {
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const { entries, counts, unchecked } = await call("review", { offset: (page - 1) * PAGE, limit: PAGE });
  if (unchecked > 0) setTimeout(() => route().path === "review" && redraw(), 500);
  if (entries.length === 0) return message("Nothing to review", el("p", null, "No published product here is a garment."));
  const sheet = await call("review/item", { id: params.get("id") ?? entries[0].item.id });
  // The list's order changes with each decision, so the address must name the product.
  if (route().path === "review" && !route().params.has("id")) note({ id: sheet.item.id });
  const isOpen = ({ item }) => item.id === sheet.item.id || sheet.colors.some(({ id }) => id === item.id);
  const at = entries.findIndex(isOpen);
  const next = [...entries.slice(at + 1), ...entries].find((entry) => !isOpen(entry) && entry.state !== "approved");
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const turn = (to, label) => el("a", { class: "button", ...stepping({ page: to, id: null }, "new") }, label);
  return el("div", { class: "review" },
    productSheet(sheet, next?.item.id),
    el("nav", { class: "queue", "aria-label": "Products" },
      el("p", { class: "quiet" },
        Object.entries(STATES).filter(([name]) => counts[name]).map(([name, label]) => `${label}: ${counts[name]}`).join(" · "),
        unchecked > 0 && ` · Still checking ${unchecked}`),
      entries.map((entry) => el("a", { key: entry.item.id, ...stepping({ id: entry.item.id }, "new"), "aria-current": isOpen(entry) && "true" },
        picture(entry.item), el("span", null, el("span", { class: "title" }, titleOf(entry.item)),
          el("span", { class: `state ${entry.state}` }, STATES[entry.state])))),
      el("div", { class: "pages" }, page > 1 && turn(page - 1, "Previous"), page * PAGE < total && turn(page + 1, "More"))));
}

function productSheet({ item, colors, doubts, score, partners, rejected }, nextId) {
  const decide = (decision) => send("POST", "review/item", { id: item.id, ...decision });
  const acting = (decision) => reporting(() => decide(decision).then(redraw));

  function choose(slot, leaving) {
    const others = idsOf(partners.filter((each) => each.slot !== slot && each.slot !== "other"));
    const asked = () => call("recommend", { item: [item.id, ...others], slot, k: ALTERNATIVES + 1 });
    return pickMatch(slot, asked, idsOf(partners), (chosen) => decide({ approve: [chosen.id], reject: leaving }).then(redraw));
  }

  const partner = (piece) => el("div", { class: "card piece", key: piece.slot, "data-slot": piece.slot }, picture(piece), caption(piece),
    el("div", { class: "buttons" },
      pieceButton("Approve", piece, { "aria-pressed": String(piece.approved), onclick: acting({ [piece.approved ? "undo" : "approve"]: [piece.id] }) }),
      pieceButton("Replace", piece, { onclick: reporting(() => choose(piece.slot, [piece.id])) }),
      pieceButton("Reject", piece, { onclick: acting({ reject: [piece.id] }) })));
  const approveAll = reporting(async () => {
    await decide({ approve: idsOf(partners) });
    step({ id: nextId ?? item.id }, nextId ? "new" : "same");
  });
  return el("section", { class: "sheet", "aria-label": "Product" },
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, titleOf(item)), el("p", { class: "quiet" },
        partners.length === 0 ? "No good look. Its page shows nothing until you add a piece."
          : `${score === null ? "" : `${scoreOf({ score })}. `}What you approve stays; the rest may change.`)),
      el("div", { class: "buttons" },
        partners.length > 0 && el("button", { id: "approve", class: "solid", onclick: approveAll }, "Approve look"),
        nextId && el("a", { id: "next", class: "button", ...stepping({ id: nextId }, "new") }, "Skip"))),
    doubts.map(warning),
    colors.length > 1 && el("nav", { class: "tabs", "aria-label": "Colours" }, colors.map((each) =>
      el("a", { ...stepping({ id: each.id }), "aria-current": each.id === item.id && "page" }, each.id.split(":").slice(1).join(" / ") || each.color || each.id))),
    el("div", { class: "grid look" },
      el("div", { class: "card piece given" }, picture(item), el("span", { class: "title" }, `This product: ${item.slot}`), caption(item)[1],
        el("div", { class: "buttons" }, describeButton(item))),
      partners.map(partner)),
    item.slot !== "other" && el("div", { class: "buttons more" },
      addable([item, ...partners], state.catalog.slots).map((slot) => el("button", { onclick: reporting(() => choose(slot, [])) }, `Add ${slot}`))),
    rejected.length > 0 && el("section", { "aria-label": "Rejected" }, el("h2", null, "Rejected"),
      el("div", { class: "grid small" }, rejected.map((piece) => el("div", { class: "card piece" }, picture(piece), caption(piece),
        el("div", { class: "buttons" }, pieceButton("Undo", piece, { onclick: acting({ undo: [piece.id] }) })))))));
}
