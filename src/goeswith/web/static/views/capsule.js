import { call, refused } from "../api.js";
import { el } from "../dom.js";
import { lookCard, opinions, SCORE_EXPLAINED } from "../looks.js";
import { occasionForm, occasionOf } from "../occasions.js";
import { caption, counted, itemCard, itemLink, picture, pieceButton, reporting, warnings } from "../parts.js";
import { pickAny } from "../picker.js";
import { step, stepping, typed } from "../router.js";

const [FEWEST, USUAL, MOST] = [2, 10, 50];

export async function capsule(params) {
  const musts = params.getAll("item");
  const size = Math.min(Math.max(parseInt(params.get("pieces")) || USUAL, FEWEST), MOST);
  const [{ pieces, count, looks, loners, notes, understood, refusal }, known] = await Promise.all([
    call("capsule", { pieces: size, item: musts, occasion: occasionOf(params) }).catch(refused), opinions(occasionOf(params))]);
  const keeping = (id, must) => step((now) => ({ item: [...now.getAll("item").filter((each) => each !== id), must && id] }));
  const piece = (item) => el("div", { class: "card piece", key: item.id }, itemLink(item, null, picture(item), caption(item)),
    el("div", { class: "buttons" },
      pieceButton("Must come", item, { "aria-pressed": String(musts.includes(item.id)), onclick: () => keeping(item.id, !musts.includes(item.id)) })));
  return el("div", null, el("h1", null, "Capsule"),
    el("p", { class: "quiet" }, "The few pieces that give the most good looks, for a season or a kind of day."),
    occasionForm(occasionOf(params), understood, "Or say it: “a beach holiday”", el("div", { class: "filters" },
      el("label", null, "Pieces", el("input", { id: "pieces", type: "number", min: FEWEST, max: MOST, value: params.get("pieces") ?? USUAL,
        oninput: ({ target }) => typed({ pieces: target.value }) })),
      el("button", { onclick: reporting(() => pickAny("What must come?", ({ id }) => keeping(id, true))) }, "Choose a piece that must come"),
      musts.length > 0 && el("a", stepping({ item: null }), "None must come"))),
    warnings(refusal, notes),
    pieces && [
      el("section", { key: "pieces", "aria-label": "Pieces" },
        el("div", { class: "heading" }, el("h2", null, `${counted(pieces.length, "piece")}, ${counted(count, "good look")}`)),
        el("div", { class: "grid small" }, pieces.map(piece))),
      looks.length > 0 && el("section", { key: "looks", "aria-label": "Looks" }, el("h2", null, count > looks.length ? "The best of them" : count > 0 ? "The looks" : "The nearest looks"),
        el("p", { class: "quiet" }, SCORE_EXPLAINED),
        el("div", { class: "looks many" }, looks.map((look) => lookCard(look, known, null, occasionOf(params))))),
      loners && el("section", { key: "loners", "aria-label": "Pieces that go with nothing" }, el("h2", null, "Pieces that go with nothing"),
        el("p", { class: "quiet" }, loners.length > 0 ? "These are in no good look with anything here." : "None: each piece here is in some good look."),
        el("div", { class: "grid small" }, loners.map((item) => itemCard(item))))]);
}
