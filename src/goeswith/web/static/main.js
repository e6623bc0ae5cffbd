// Drawing the view that the address names, and keeping the user's place in it.
import { call, catalogChanged, state } from "./api.js";
import { today as date } from "./dates.js";
import { closeDialog } from "./dialog.js";
import { byId, el, patch } from "./dom.js";
import { retryImages } from "./images.js";
import { meanwhile, message, reporting } from "./parts.js";
import { holdPhoto } from "./photos.js";
import { go, href, listen, redraw, route } from "./router.js";
import { signIn } from "./token.js";
import { add, addPhotos } from "./views/add.js";
import { browse } from "./views/browse.js";
import { calendar } from "./views/calendar.js";
import { capsule } from "./views/capsule.js";
import { look } from "./views/look.js";
import { matches } from "./views/matches.js";
import { pack } from "./views/pack.js";
import { report } from "./views/report.js";
import { review } from "./views/review.js";
import { saved } from "./views/saved.js";
import { stats } from "./views/stats.js";
import { today } from "./views/today.js";
import { week } from "./views/week.js";

const VIEWS = new Map(Object.entries({ "": browse, match: matches, look, looks: saved, review, report, today, week, calendar, stats, pack, capsule, add }));
const POLL = 3000;
const WARDROBE = location.pathname.split("/").at(-2); // One of several has a path of its own.
const NAME = [WARDROBE, "goeswith"].filter(Boolean).join(" · ");
const view = byId("view");
const places = new Map(); // Where the user was, for each entry of the history.
/** @type {{ entry: number | null, path: string | null }} */
let shown = { entry: null, path: null };
let pending = "same";
let latest = 0;
let drawnFor = ""; // The date, and the state of the model folder.

async function loadCatalog() {
  const catalog = (state.catalog = await call("catalog"));
  byId("synthetic").hidden = !catalog.synthetic;
  byId("read-only").hidden = !catalog.read_only;
  for (const link of document.querySelectorAll("nav .private")) link.toggleAttribute("hidden", catalog.read_only);
  byId("wardrobe").textContent = catalog.is_wardrobe ? WARDROBE ?? "" : "";
  for (const name of ["review", "report"]) byId(name).hidden = catalog.read_only || catalog.is_wardrobe;
  document.body.style.setProperty("--aspect", String(Math.min(Math.max(catalog.aspect, 0.7), 1)));
}

const stateOf = ({ version, revision }) => `${date()} ${version} ${revision}`;

async function content() {
  try {
    const token = location.hash.match(/^#token=(.+)/)?.[1];
    if (token) {
      history.replaceState(null, "", location.pathname);
      await signIn(token);
    }
    const health = await call("health");
    if (!state.catalog || state.catalog.isStale || health.version !== state.health?.version) await loadCatalog();
    [state.health, drawnFor] = [health, stateOf(health)];
    const { is_wardrobe, slots } = state.catalog;
    if (!location.hash) history.replaceState(null, "", !is_wardrobe ? "#/" : Object.keys(slots).length > 0 ? "#/today" : "#/add");
    const damage = byId("damage");
    damage.textContent = health.problems.slice(0, 3).map((problem) => `${problem}.`).join(" ");
    damage.hidden = health.problems.length === 0;
    const { path, params } = route();
    const draw = VIEWS.get(path);
    if (!draw) throw new Error("There is no such page.");
    return await draw(params);
  } catch (error) {
    return message("That did not work", el("p", { role: "alert" }, error.message),
      el("button", { onclick: redraw }, "Try again"), el("a", { class: "button", href: "#/" }, "Browse"));
  }
}

function show(page, how) {
  const { path } = route();
  const isFirst = shown.path === null;
  if (path === shown.path && page.className === view.firstElementChild?.className) patch(view.firstElementChild, page, how !== "same");
  else view.replaceChildren(page);
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  shown = { path, entry: history.state.entry };
  view.removeAttribute("aria-busy");
  document.title = `${view.querySelector("h1, h2")?.textContent} · ${NAME}`;
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.getAttribute("href") === `#/${path}` ? "page" : null;
  const place = how === "back" ? places.get(shown.entry) ?? history.state : {};
  if (how !== "same") scrollTo(0, place.top ?? 0);
  const isLost = how !== "same" || document.activeElement === document.body;
  if (isLost && !isFirst) (document.getElementById(place.focus) ?? view).focus({ preventScroll: true });
}

// An answer that was overtaken is dropped, but the page that it would have begun is still new.
listen((how) => {
  const turn = ++latest;
  if (pending === "same") places.set(shown.entry, { top: scrollY, focus: document.activeElement?.id });
  if (how !== "same") {
    pending = how;
    closeDialog();
  }
  return async () => {
    view.setAttribute("aria-busy", "true");
    const page = await content();
    if (turn !== latest) return;
    show(page, pending);
    pending = "same";
  };
});
addEventListener("outdated", redraw);

// Every view follows an index, a change on another device, and the turn of the day.
async function follow() {
  if (document.hidden || view.hasAttribute("aria-busy")) return;
  const before = drawnFor;
  const health = await fetch("api/health").then((response) => response.ok && response.json()).catch(() => null);
  if (!health || before !== drawnFor || view.hasAttribute("aria-busy")) return;
  retryImages();
  if (stateOf(health) === drawnFor) return;
  catalogChanged();
  redraw();
}
setInterval(follow, POLL);
addEventListener("visibilitychange", follow);
addEventListener("pagehide", () => history.replaceState({ ...history.state, top: scrollY }, ""));

const usePhotos = reporting(async (event, files) => {
  if (files.length === 0) return;
  if (route().path === "add" && event.type === "drop") return addPhotos(files);
  go(href("match", { photo: await meanwhile("Reading the photo…", holdPhoto(files[0])) }));
});
const chooser = /** @type {HTMLInputElement} */ (byId("photo"));
byId("choose-photo").onclick = () => chooser.click();
chooser.onchange = (event) => {
  usePhotos(event, [...chooser.files ?? []]);
  chooser.value = "";
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  usePhotos(event, [...event.dataTransfer?.files ?? []]);
});
