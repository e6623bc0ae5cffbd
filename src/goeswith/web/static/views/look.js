// The builder. The address lists the look's pieces, so a change to one leaves the others alone.
import { ask, call, refused, state } from "../api.js";
import { dateIn, inWords, today } from "../dates.js";
import { el } from "../dom.js";
import { filterBar, where } from "../filters.js";
import { adviceOn, downloadButton, isAway, lookPicture, opinionButtons, opinions, SCORE_EXPLAINED, scoreOf } from "../looks.js";
import { addable, addLabel, caption, idsOf, itemLink, notify, picture, pieceButton, reporting, warning, warnings } from "../parts.js";
import { outsider } from "../photos.js";
import { ALTERNATIVES, pickMatch } from "../picker.js";
import { go, href, note, redraw, route, step } from "../router.js";
import { change } from "../undo.js";
import { keyOf, wearButton } from "../wearing.js";

const IDEAS = 5;
const BODY = ["top", "bottom", "dress"]; // Another idea has these again, even if one was removed.
const except = (list, gone) => list.filter((each) => each !== gone);
const termsOf = (params) => JSON.stringify([where(params, false), params.get("for")]);
let offer = { terms: "", outfits: /** @type {any[]} */ ([]), notes: [] }; // Its notes hold while one of its looks is shown.

// Pinned pieces stay, and the rest is completed around them.
async function ideas(outside, troubled = []) {
  const { params } = route();
  const asked = { item: params.getAll("pin").filter((id) => !idsOf(troubled).includes(id)), without: params.getAll("without"), where: where(params, false),
    occasion: params.get("for"), date: dateIn(params.get("date")) ?? today(), forecast: "false", k: IDEAS };
  offer = { ...await ask("outfit", { ...outside.values, ...asked }, outside.photo), terms: termsOf(params) };
  return offer.outfits;
}

// `idea` also tells a look that has no catalogue piece left from one that is yet to be made.
const taken = ({ items }, idea, outside) => ({ item: idsOf(items).filter((id) => !outside.has(id)), idea });

export async function look(params) {
  const outside = outsider(params);
  let whyNone = [];
  if (!params.has("item") && !params.has("idea")) {
    const address = location.hash;
    const found = await ideas(outside).catch(refused);
    if (address !== location.hash) throw new Error("The page has changed.");
    if (!found[0]) whyNone = "refusal" in found ? [found.refusal] : offer.notes;
    note(found[0] ? taken(found[0], 0, outside) : { item: params.getAll("pin"), idea: 0 });
    ({ params } = route());
  }
  const [{ look, troubled }, known, { looks: worn = [] } = {}] = await Promise.all([
    ask("standing", { ...outside.values, item: params.getAll("item"), occasion: params.get("for") }, outside.photo), opinions(params.get("for") ?? ""),
    state.catalog.read_only ? undefined : call("worn", { first: today(), last: today() })]);
  const items = (look?.items ?? []).map(outside.shown);
  const own = idsOf([...items, ...troubled]).filter((id) => !outside.has(id));
  const isRenamed = own.some((id) => !params.getAll("item").includes(id));
  if (isRenamed && String(route().params) === String(params)) note({ item: own, pin: params.getAll("pin").filter((id) => own.includes(id)) });
  const pins = params.getAll("pin");
  const isOffered = offer.terms === termsOf(params) && offer.outfits.some((each) => keyOf(each.items) === keyOf(items));
  const isPoor = look?.score < state.catalog.poor_below && !(isOffered && offer.outfits[0].score < state.catalog.poor_below); // Else the notes say so.

  async function anotherIdea() {
    const standing = () => [route().path, ...["item", "pin"].map((name) => route().params.getAll(name))].join("|");
    const before = standing();
    const found = await ideas(outside, troubled);
    if (standing() !== before) return; // The user has moved on meanwhile.
    const first = (parseInt(route().params.get("idea") ?? "") || 0) + 1;
    const idea = found.map((_, at) => (first + at) % found.length).find((at) => keyOf(found[at].items) !== keyOf(items));
    if (idea === undefined) notify("There is no other look with these pins, filters and rules.");
    step(idea === undefined ? {} : { ...taken(found[idea], idea, outside), pin: route().params.getAll("pin").filter((id) => !idsOf(troubled).includes(id)) });
  }

  function choose(slot, leaving) {
    const others = except(idsOf(items), leaving).filter((id) => !outside.has(id));
    const asked = () => (others.length > 0 || outside.id
      ? ask("recommend", { ...outside.values, item: others, slot, k: ALTERNATIVES + 1, wearable: true, where: where(route().params), occasion: params.get("for") }, outside.photo)
      : ask("items", { slot, where: where(route().params) }).then((page) => ({ ...page, results: page.items })));
    return pickMatch(slot, asked, ({ id }) => id !== leaving && !others.includes(id), ({ id }) => step((now) => ({
      item: leaving ? now.getAll("item").map((each) => (each === leaving ? id : each)) : [...now.getAll("item"), id],
      pin: [...except(now.getAll("pin"), leaving), id],
      without: except(now.getAll("without"), slot),
    })));
  }

  const remove = ({ id, slot, trouble }) => reporting(() => step((now) => ({
    item: except(now.getAll("item"), id),
    pin: except(now.getAll("pin"), id),
    without: [...except(now.getAll("without"), slot), !trouble && !BODY.includes(slot) && slot],
    idea: now.get("idea") ?? 0,
  })));
  const pin = ({ id }) => () => step((now) => ({ pin: now.getAll("pin").includes(id) ? except(now.getAll("pin"), id) : [...now.getAll("pin"), id] }));

  const piece = (item) => el("div", { class: `card piece${isAway(item) ? " away" : ""}`, key: item.slot, "data-slot": item.slot },
    item.id === look.weakest && items.length > 2 && el("span", { class: "weakest" }, "Weakest piece"),
    itemLink(item, null, picture(item), caption(item)),
    !item.isOutside && el("div", { class: "buttons" },
      pieceButton("Pin", item, { "aria-pressed": String(pins.includes(item.id)), onclick: pin(item) }),
      pieceButton(isAway(item) ? "Replace" : "Swap", item, { onclick: reporting(() => choose(item.slot, item.id)) }),
      pieceButton("Remove", item, { onclick: remove(item) })));

  const spoiler = (item) => el("div", { class: "card piece troubled", key: item.id },
    picture(item), caption(item), el("span", { class: "mark" }, item.trouble),
    !item.isOutside && el("div", { class: "buttons" },
      item.instead && pieceButton("Replace", item, { onclick: reporting(() => choose(item.instead, item.id)) }),
      pieceButton("Remove", item, { onclick: remove(item) })));

  return el("div", { class: "builder" },
    el("div", { class: "outcome" },
      el("h1", null, params.has("saved") ? "Your saved look" : "Your look"),
      el("p", { class: "quiet" }, items.length > 1 ? [scoreOf(look), isPoor && " · These do not go well together."] : "Add a piece.",
        params.has("for") && ` · For ${params.get("for")}`),
      items.length > 1 && look.reason && el("p", { class: "reason" }, look.reason), look && adviceOn(look),
      troubled.length > 0 ? warning("A piece can no longer stay. Replace or remove the one that is marked.")
        : warnings(isOffered ? offer.notes : whyNone),
      items.length > 0 && lookPicture(items, outside),
      el("div", { class: "buttons" }, el("button", { id: "another", onclick: reporting(anotherIdea) }, "Another idea"),
        !outside.id && troubled.length === 0 && (planButton(params, items) || wearButton(items, worn)),
        !outside.id && opinionButtons(items, known, anotherIdea), items.length > 0 && downloadButton(items, outside))),
    el("div", null,
      el("div", { class: "grid look" }, troubled.map(outside.shown).map(spoiler), items.map(piece)),
      el("div", { class: "toolbar" },
        el("div", { class: "buttons" }, addable(items, state.catalog.slots).map((slot) =>
          el("button", { key: slot, onclick: reporting(() => choose(slot)) }, addLabel(items, slot)))),
        filterBar(params)),
      !state.catalog.read_only && saveForm(params, troubled.length > 0, outside),
      el("p", { class: "quiet" }, `${SCORE_EXPLAINED} “Another idea” keeps what is pinned. The colour filter is for swapping and adding.`)));
}

// For a look that was opened from the week.
function planButton(params, items) {
  const date = dateIn(params.get("date"));
  const plan = reporting(async () => {
    await change("PUT", "plan", { body: { days: { [String(date)]: params.get("text_of_day") ?? "" }, items: idsOf(items) }, notice: "Planned." });
    go(href("week", { from: params.get("from") }));
  });
  return date && items.length > 0 && el("button", { id: "plan", class: "solid", onclick: plan }, `Plan for ${inWords(date)}`);
}

let lastSaved = {};

// Once it is saved, the page is that saved look's: saving again changes it, and no other.
function saveForm(params, isTroubled, outside) {
  const save = reporting(async ({ submitter }) => {
    const now = route().params;
    const body = { items: now.getAll("item"), pins: now.getAll("pin"), name: (now.get("name") ?? "").trim() };
    const [saved, copy] = [now.get("saved"), submitter?.id === "copy"];
    const notice = outside.id ? "Saved, with the catalogue’s pieces only." : "Saved.";
    if (saved && !copy) {
      const isThere = await change("PUT", `looks/${encodeURIComponent(saved)}`, { body, notice })
        .catch((error) => (/saved look/i.test(error.message) ? false : Promise.reject(error)));
      if (isThere) return go("#/looks");
    }
    if (copy && lastSaved.id === saved && lastSaved.look === JSON.stringify(body)) return notify("That look is saved already.");
    const belongTo = (from, to) => {
      if (route().path === "look" && route().params.get("saved") === from) note({ saved: to });
      redraw();
    };
    const { id, is_new } = await change("POST", "looks", { body: { ...body, copy }, onUndone: () => belongTo(id, saved),
      notice: (answer) => (answer.is_new ? notice : "That look is saved already.") });
    lastSaved = { id, look: JSON.stringify(body) };
    if (is_new) belongTo(saved, id);
  });
  const disabled = isTroubled || params.getAll("item").length < 2;
  return el("form", { class: "toolbar", onsubmit: save },
    el("input", { id: "name", class: "wide", maxlength: 200, placeholder: "Name (optional)", "aria-label": "Name of the look",
      value: route().params.get("name"), oninput: ({ target }) => note({ name: target.value }) }),
    el("button", { id: "save", class: "solid", disabled }, params.has("saved") ? "Save changes" : "Save look"),
    params.has("saved") && el("button", { id: "copy", disabled }, "Save as a new look"));
}
