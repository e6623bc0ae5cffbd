import { ask, call, refused, state } from "../api.js";
import { correct, describeButton, withdraw } from "../describing.js";
import { el } from "../dom.js";
import { filterBar, hiddenNote, where } from "../filters.js";
import { lookCard } from "../looks.js";
import { chips } from "../occasions.js";
import { caption, counted, itemLink, message, percentile, picture, reasons, reporting, select, SLOTS, titleOf, warnings } from "../parts.js";
import { outsider } from "../photos.js";
import { go, href, step, stepping } from "../router.js";
import { IDEAS, likeOf, sketchCard } from "../sketches.js";
import { washButton } from "../wearing.js";
import { boxedPhoto, outfitPanel } from "../worn.js";
import { addPhotos, newPhotoButton, removeButton } from "./add.js";

const FEW = 3;
const MANY = 23;

export async function matches(params) {
  const outside = outsider(params);
  const asked = { item: params.get("id"), ...outside.values };
  const isOutfit = outside.worn.length > 1;
  const only = params.get("slot");
  const filtered = { ...asked, where: where(params) };
  const recommend = (values) => ask("recommend", { ...filtered, k: only ? MANY : FEW, ...values }, outside.photo);
  const liked = Object.keys(SLOTS).filter((slot) => likeOf(params, slot) && (!only || slot === only));
  const [answer, worth, verdict, seen, described, ...steered] = await Promise.all([
    recommend({ slot: only, hidden: true, ideas: IDEAS })
      .catch(async (error) => {
        // A garment that the model cannot match must still be shown, so that it can be put right.
        if (error.status !== 400 || !asked.item) throw error;
        return { query: [await ask("item", { id: asked.item })], results: [], ideas: {}, hidden: {}, notes: [error.message] };
      }),
    outside.id && !isOutfit && !asked.item && !only && ask("worth", asked, outside.photo).catch(refused),
    isOutfit && !only && ask("score", filtered, outside.photo).catch(refused),
    isOutfit && !only && ask("pieces", { k: FEW, where: filtered.where }, outside.photo),
    asked.item && !state.catalog.read_only && call("description", { id: asked.item }).catch(refused),
    ...liked.map((slot) => recommend({ slot, like: likeOf(params, slot) }).catch(refused))]);
  const garment = outside.shown(answer.query[0]);
  const said = [answer, worth, verdict].flatMap((each) => each?.notes ?? []);
  const lookWith = (...ids) => href("look", { pin: [asked.item, ...ids], ...outside.link });

  const match = (item) => el("div", { class: "card", key: item.id },
    itemLink(item, { id: `item-${item.id}` }, picture(item), percentile(item), caption(item)),
    reasons(item),
    el("a", { class: "action", href: lookWith(item.id), "aria-label": `Build a look with ${titleOf(item)}` }, "Wear together"));

  const section = (slot) => {
    const { results = answer.results, notes = [], understood, refusal } = steered[liked.indexOf(slot)] ?? {};
    const [found, ideas] = [results.filter((item) => item.slot === slot), answer.ideas[slot]];
    const note = (!only || slot === only) && garment.slot !== "other" && hiddenNote(answer.hidden[slot] ?? {});
    return (found.length > 0 || ideas || note) && el("section", { key: slot, "aria-label": SLOTS[slot] },
      el("div", { class: "heading" }, el("h2", null, SLOTS[slot]),
        (only || found.length > 0) && el("a", { id: `more-${slot}`, ...stepping({ slot: only ? null : slot }, "new") }, only ? "All slots" : "See more")),
      note, chips(understood), warnings(notes.filter((each) => !said.includes(each))),
      el("div", { class: "grid four" },
        ideas && sketchCard({ slot, ideas, like: likeOf(params, slot), refusal }, filtered, outside), found.map(match)));
  };

  const sections = Object.keys(SLOTS).map(section).filter(Boolean);
  return el("div", { class: "split" },
    el("aside", { key: outside.pieces.length > 0 && outside.worn.length > 0 ? outside.key : JSON.stringify([garment.id, outside.key, garment.slot]) },
      outside.pieces.length > 0 ? boxedPhoto(outside) : picture(garment), el("div", null,
        el("h1", null, isOutfit ? "This outfit" : titleOf(garment)),
        isOutfit ? el("p", { class: "quiet" }, "Tap a piece to match it alone.") : [el("p", null, caption(garment)[1]), slotChooser(garment, outside)],
        el("a", { class: "button solid", href: lookWith() }, "Build a look")),
      el("div", { class: "buttons" }, described?.has_cutout && originalButton(described), ownersButtons(garment, outside))),
    el("div", null, worth?.item && garment.slot !== "other" && worthPanel(worth, outside), filterBar(params),
      warnings(sections.length > 0 ? said : verdict?.notes), // An outfit that is whole needs no matches.
      seen && outfitPanel(verdict, outside.worn, seen),
      sections.length === 0 ? !seen && message("No matches", el("p", null, [...new Set(said)].join(" ")))
        : el("p", { class: "quiet" }, "“Beats 90%” means that it goes better with this than nine in ten of the alternatives."),
      sections));
}

function worthPanel({ count, fits, looks, alike }, outside) {
  return el("section", { class: "worth", "aria-label": "Worth buying?" }, el("h2", null, "Worth buying?"),
    alike?.is_twin && el("p", { class: "mark" }, "You have this already, or its twin."),
    el("p", null, count > 0 ? `It would add ${counted(count, "good look")}.` : "It would add no good look.",
      fits > count && ` It goes with ${counted(fits - count, "look")} that you can make already.`,
      alike ? ` The likest thing here is in ${counted(alike.count, "good look")}.` : " There is nothing like it here."),
    el("div", { class: "looks" }, looks.map((look) => lookCard(look, null, outside)),
      alike && itemLink(alike, { class: "card" }, picture(alike), el("span", { class: "quiet" }, "The likest thing here"), caption(alike))));
}

function originalButton({ id, corrections }) {
  const isShown = corrections.show_original === "true";
  const turn = () => (isShown ? withdraw(id, "show_original", "It is cut out again.") : correct(id, { show_original: "true" }, "Its photo is shown everywhere."));
  return el("button", { id: "original", onclick: reporting(turn) }, isShown ? "Cut it out" : "Show the original");
}

function ownersButtons(garment, outside) {
  const { read_only, is_wardrobe } = state.catalog;
  const pack = el("a", { class: "button", href: href("capsule", { item: garment.id }) }, "Pack around it");
  if (garment.isOutside) {
    const keep = () => {
      for (const slot of outside.worn.length > 0 ? outside.worn.map((piece) => piece.slot) : [outside.picked]) addPhotos([outside.photo], slot, outside.corrected);
      go("#/add");
    };
    return outside.photo && !read_only && el("button", { onclick: reporting(keep) }, is_wardrobe ? "Add to my wardrobe" : "Keep it, privately");
  }
  const isRetired = garment.published === false;
  const retire = reporting(async () => {
    const { id } = garment;
    if (!isRetired) return correct(id, { published: "false" }, "Retired. It will not be suggested.");
    // Withdrawing leaves it to the shop to unpublish it later.
    if ((await call("description", { id })).corrections.published) await withdraw(id, "published", "It is back.");
    if ((await call("item", { id })).published === false) await correct(id, { published: "true" }, "It is back.");
  });
  return [garment.slot !== "other" && pack,
    !read_only && [describeButton(garment), newPhotoButton(garment), garment.slot !== "other" && washButton(garment),
      el("button", { id: "retire", onclick: retire }, isRetired ? "Bring back" : "Retire"),
      removeButton(garment, () => go("#/"))]];
}

function slotChooser(garment, outside) {
  // Applied by a button: arrow keys change a closed list at once, and would save each slot passed.
  const submit = reporting(({ target: { kind: { value: slot } } }) =>
    (garment.isOutside ? step({ [outside.worn.length === 1 ? "is" : "as"]: slot, slot: null }) : correct(garment.id, { slot }, `Moved to ${SLOTS[slot]}.`)));
  if (!garment.isOutside && state.catalog.read_only) return el("p", { class: "quiet" }, SLOTS[garment.slot]);
  return el("form", { class: "slot", key: garment.slot, onsubmit: submit },
    select({ name: "kind", owned: true, "aria-label": "Slot" }, Object.entries(SLOTS), garment.slot),
    el("button", { id: "correct" }, "Correct slot"));
}
