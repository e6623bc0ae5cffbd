import { call, catalogChanged, send, state, url } from "../api.js";
import { el } from "../dom.js";
import { downloadButton, lookCard, lookPicture, markedPieces, opinions } from "../looks.js";
import { idsOf, message, notify, reporting, warning } from "../parts.js";
import { href, note, redraw, route, stepping } from "../router.js";
import { change } from "../undo.js";
import { wearButton } from "../wearing.js";

const PAGE = 24;
const POLL = 1000;
let isWatching = false;

export async function saved(params) {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "It shows no saved looks."));
  const page = Math.max(parseInt(params.get("page")) || 1, 1);
  const [{ looks, total }, known, teaching] = await Promise.all([
    call("looks", { offset: (page - 1) * PAGE, limit: PAGE }), opinions(), call("teaching")]);
  if (page > 1 && looks.length === 0) return note({ page: Math.ceil(total / PAGE) }) ?? saved(route().params);
  if (teaching.state === "running") watchTeaching();
  if (total + known.size === 0) {
    return message("No saved looks yet", el("p", null, "Build a look and save it, or say yes to one of today’s."),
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
  const turn = (to, label) => el("a", { class: "button", ...stepping({ page: to }, "new") }, label);
  const said = (liked) => [...known.values()].filter((opinion) => opinion.liked === liked);
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "Saved looks"),
        el("p", { class: "quiet", id: "teaching" }, {
          running: "It is learning. Carry on meanwhile.",
          done: teaching.message,
        }[teaching.state] ?? "It can learn your taste from these, and from every yes and no.")),
      el("div", { class: "buttons" },
        el("button", { id: "teach", class: "solid", disabled: isRunning, onclick: teach }, isRunning ? "Learning…" : "Teach it my taste"),
        total > 0 && el("a", { class: "button", href: url("looks.csv"), download: true }, "Download as outfits"))),
    warning(teaching.state === "failed" && `It could not learn: ${teaching.message}.`),
    group("Saved", looks, savedLook),
    (page > 1 || total > PAGE) && el("nav", { class: "pages", "aria-label": "Pages" },
      page > 1 && turn(page - 1, "Newer"), page * PAGE < total && turn(page + 1, "Older")),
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
    progress = await call("teaching").catch(() => ({ state: "running" })); // The network may be back in a moment.
  } while (progress.state === "running");
  isWatching = false;
  catalogChanged();
  if (progress.state !== "idle") notify(progress.state === "done" ? "It has learned your taste." : "It could not learn. See Saved looks.");
  if (route().path === "looks") redraw();
}

function savedLook({ id, name, number, items, pins, missing, troubled }) {
  const title = name || `Look ${number}`;
  const remove = reporting(async () => {
    if (!confirm(`Delete “${title}”?`)) return;
    await change("DELETE", `looks/${encodeURIComponent(id)}`, { notice: "Deleted." });
    redraw();
  });
  const address = href("look", { item: [...idsOf(items), ...missing], pin: pins, saved: id, name });
  return el("article", { class: "look-card", key: id, "aria-label": title },
    items.length > 0 && el("a", { href: address, tabindex: -1 }, lookPicture(items)),
    el("h3", null, title),
    markedPieces(items, troubled),
    el("div", { class: "buttons" },
      wearButton(items),
      el("a", { class: "button", id: `edit-${id}`, href: address }, "Edit"),
      items.length > 0 && downloadButton(items),
      el("button", { onclick: remove }, "Delete")));
}
