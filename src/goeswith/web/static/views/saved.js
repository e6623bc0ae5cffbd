import { call, catalogChanged, send, state, url } from "../api.js";
import { el } from "../dom.js";
import { downloadButton, lookCard, lookPicture, opinions } from "../looks.js";
import { caption, idsOf, message, notify, picture, reporting, warning } from "../parts.js";
import { href, redraw, route, stepping } from "../router.js";

const PAGE = 24;
const POLL = 1000;
let isWatching = false;

export async function saved(params) {
  const { read_only } = state.catalog;
  const [{ looks }, known, teaching] = await Promise.all([call("looks"), opinions(), !read_only && call("teaching")]);
  if (teaching.state === "running") watchTeaching();
  if (looks.length + known.size === 0) {
    return message("No saved looks yet", !read_only && el("p", null, "Build a look and save it, or say yes to one of today’s."),
      el("a", { class: "button solid", href: "#/today" }, "Today’s looks"));
  }
  const teach = reporting(() => send("POST", "teaching", {}).then(() => {
    watchTeaching();
    redraw();
  }));
  const isRunning = teaching.state === "running";
  const most = parseInt(params.get("most")) || PAGE;
  const group = (title, all, card) => all.length > 0 && el("section", { key: title, "aria-label": title },
    title !== "Saved" && el("div", { class: "heading" }, el("h2", null, title)),
    el("div", { class: "looks many" }, all.slice(0, most).map(card)),
    all.length > most && el("div", { class: "pages" }, el("a", { class: "button", ...stepping({ most: most + PAGE }) }, "Show more")));
  const said = (liked) => [...known.values()].filter((opinion) => opinion.liked === liked);
  const hasYes = looks.length + said(true).length > 0;
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Saved looks"),
        !read_only && el("p", { class: "quiet", id: "teaching" }, {
          running: "It is learning. Carry on meanwhile.",
          done: "It has learned from your looks, and uses that now.",
        }[teaching.state] ?? (hasYes ? "It can learn your taste from these, and from every yes and no." : "Save a look or say yes to one, and it can learn your taste."))),
      el("div", { class: "buttons" },
        !read_only && el("button", { id: "teach", class: "solid", disabled: isRunning || !hasYes, onclick: teach }, isRunning ? "Learning…" : "Teach it my taste"),
        looks.length > 0 && el("a", { class: "button", href: url("looks.csv"), download: true }, "Download as outfits"))),
    warning(teaching.state === "failed" && `It could not learn: ${teaching.message}.`),
    group("Saved", looks, savedLook),
    group("You said yes", said(true), (look) => lookCard(look, known)),
    group("You said no", said(false), (look) => lookCard(look, known)));
}

// On whichever page the user is by then.
async function watchTeaching() {
  if (isWatching) return;
  isWatching = true;
  let progress;
  do {
    await new Promise((resolve) => setTimeout(resolve, POLL));
    progress = await call("teaching").catch(() => ({ state: "failed" }));
  } while (progress.state === "running");
  isWatching = false;
  catalogChanged();
  notify(progress.state === "done" ? "It has learned your taste." : "It could not learn. See Saved looks.");
  if (route().path === "looks") redraw();
}

function savedLook({ id, name, number, items, missing, troubled }) {
  const title = name || `Look ${number}`;
  const remove = reporting(async () => {
    if (!confirm(`Delete “${title}”?`)) return;
    await call(`looks/${encodeURIComponent(id)}`, {}, { method: "DELETE" });
    redraw();
  });
  const address = href("look", { item: [...idsOf(items), ...missing], saved: id, name });
  const isOff = (item) => (item.in_stock === false || item.published === false) && !idsOf(troubled).includes(item.id);
  const marked = (item) => el("p", { class: "trouble" }, picture(item),
    el("span", { class: "card" }, caption(item), item.trouble && el("span", { class: "mark" }, item.trouble)));
  return el("article", { class: "look-card", key: id, "aria-label": title },
    items.length > 0 && el("a", { href: address, tabindex: -1 }, lookPicture(items)),
    el("h3", null, title),
    [...troubled, ...items.filter(isOff)].map(marked),
    el("div", { class: "buttons" },
      el("a", { class: "button", id: `edit-${id}`, href: address }, state.catalog.read_only ? "Open" : "Edit"),
      items.length > 0 && downloadButton(items),
      !state.catalog.read_only && el("button", { onclick: remove }, "Delete")));
}
