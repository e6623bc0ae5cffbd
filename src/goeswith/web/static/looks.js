// A look as one picture, with its score, its download, and yes and no.
import { ask, call, refused, state } from "./api.js";
import { el } from "./dom.js";
import { caption, drawn, idsOf, picture, reporting, titleOf } from "./parts.js";
import { go, href, redraw, route } from "./router.js";
import { change } from "./undo.js";
import { keyOf } from "./wearing.js";

export const SCORE_EXPLAINED = "A look scores from 0 to 100, and from 70 it counts as good.";

const ownIds = (items, outside) => idsOf(items).filter((id) => !outside?.has(id));
const dark = matchMedia("(prefers-color-scheme: dark)");
dark.addEventListener("change", redraw);
const asked = (items, outside) => ({ item: ownIds(items, outside), ...outside?.values, theme: dark.matches && "dark", v: state.health?.photos });

/** @param {{ score: number, total?: number }} look */
export const scoreOf = ({ score, total }) =>
  `${Math.floor(score)} out of 100${total === undefined ? "" : ` · ${total.toFixed(2)} in all`}`;

export const lookPicture = (items, outside) =>
  drawn("picture", asked(items, outside), outside, { class: "worn", alt: items.map(titleOf).join(", ") });

export const lookAddress = (items, outside, more) =>
  href("look", { item: ownIds(items, outside), ...outside?.link, ...more });

export function downloadButton(items, outside) {
  const download = reporting(async () => {
    const address = URL.createObjectURL(await ask("picture", asked(items, outside), outside?.photo));
    el("a", { href: address, download: "look.jpg" }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  });
  return el("button", { key: "download", onclick: download }, "Download");
}

// Those that got a yes or a no, by their keys, as they hold for a day. The latest counts.
export async function opinions(occasion = "") {
  const { opinions: found = [] } = state.catalog.read_only ? {} : await call("opinions", { occasion }).catch(refused);
  const holding = found.filter(({ day }) => occasion || !day).reverse();
  return Object.assign(new Map(holding.map((opinion) => [keyOf(opinion.items), opinion])), { occasion });
}

export function opinionButtons(items, known, onNo = redraw) {
  const held = known.get(keyOf(items))?.liked;
  const button = (label, liked) => el("button", { key: label, "aria-pressed": String(held === liked), onclick: reporting(async () => {
    const [address, { path }] = [location.hash, route()];
    const onUndone = () => (route().path === path && location.hash !== address ? go(address) : redraw());
    const notice = held === liked ? "Taken back." : liked ? "Noted." : `That look will not be offered again${known.occasion ? " for this kind of day" : ""}.`;
    await change("PUT", "opinions", { body: { items: idsOf(items), liked: held === liked ? null : liked, occasion: known.occasion }, notice, onUndone });
    await (liked || held === liked ? redraw : onNo)();
  }) }, label);
  return !state.catalog.read_only && items.length > 1 && [button("Yes", true), button("No", false)];
}

export const adviceOn = (look) => look.advice?.length > 0 && el("p", { class: "advice" }, look.advice.join(" "));

export const isAway = (item) => item.in_stock === false || item.published === false || item.in_wash;

// Those of a look's pieces that cannot be worn now.
export const markedPieces = (items, troubled) => [...troubled, ...items.filter((item) => isAway(item) && !idsOf(troubled).includes(item.id))]
  .map((item) => el("p", { class: "trouble" }, picture(item),
    el("span", { class: "card" }, caption(item), item.trouble && el("span", { class: "mark" }, item.trouble))));

export const lookCard = (look, known, outside, occasion, ...buttons) => el("article", { class: "look-card", "aria-label": "Look" },
  el("a", { href: lookAddress(look.items, outside, { for: occasion }) }, lookPicture(look.items, outside)),
  look.reason && el("p", { class: "reason" }, look.reason),
  adviceOn(look),
  look.score !== undefined && el("p", { class: "quiet" }, scoreOf(look)),
  el("div", { class: "buttons" }, buttons, !outside?.id && opinionButtons(look.items, known), downloadButton(look.items, outside)));
