// Routing, and the loading and error states that every view shares.
import { call, signIn } from "./api.js";
import { el, message, reporting } from "./parts.js";
import { go, href, redraw, route, state } from "./state.js";
import { browse } from "./views/browse.js";
import { look } from "./views/look.js";
import { matches } from "./views/matches.js";
import { review } from "./views/review.js";
import { saved } from "./views/saved.js";

const VIEWS = new Map([["", browse], ["match", matches], ["look", look], ["looks", saved], ["review", review]]);
const view = document.getElementById("view");
let latest = 0;
let shownPlace = null;

async function loadCatalog() {
  state.catalog = await call("catalog");
  document.getElementById("synthetic").hidden = !state.catalog.synthetic;
  document.getElementById("review").hidden = state.catalog.read_only;
  document.body.style.setProperty("--aspect", Math.min(Math.max(state.catalog.aspect, 0.7), 1));
}

function failure(error) {
  if (error.status !== 401) {
    return message("That did not work", el("p", { role: "alert" }, error.message),
      el("button", { onclick: redraw }, "Try again"), el("a", { class: "button", href: "#/" }, "Browse"));
  }
  const submit = reporting(async (event) => {
    event.preventDefault();
    await signIn(event.target.token.value.trim());
    redraw();
  });
  return message("This server needs its token", el("form", { onsubmit: submit },
    el("input", { name: "token", type: "password", "aria-label": "Token", required: true }),
    el("button", { class: "solid" }, "Open")));
}

async function draw() {
  const turn = ++latest;
  const { path, params } = route();
  view.setAttribute("aria-busy", "true");
  let content;
  try {
    const token = location.hash.match(/^#token=(.+)/)?.[1];
    if (token) {
      history.replaceState(null, "", "#/");
      await signIn(token);
    }
    if (!state.catalog) await loadCatalog();
    if (!VIEWS.has(path)) throw new Error("There is no such page.");
    content = await VIEWS.get(path)(params);
  } catch (error) {
    content = failure(error);
  }
  if (turn !== latest) return;
  const focused = document.activeElement.id;
  view.replaceChildren(content);
  view.removeAttribute("aria-busy");
  document.title = `${view.querySelector("h1, h2").textContent} · goeswith`;
  // A new page starts at its top; a changed one keeps the keyboard where it was.
  const place = [path, ...["id", "text", "photo", "page"].map((name) => params.get(name))].join();
  const kept = place === shownPlace && document.getElementById(focused);
  if (shownPlace !== null) (kept || view).focus({ preventScroll: true });
  if (place !== shownPlace) scrollTo(0, 0);
  shownPlace = place;
}

function usePhoto(file) {
  if (!file) return;
  URL.revokeObjectURL(state.photoUrl);
  Object.assign(state, { photo: file, photoUrl: URL.createObjectURL(file) });
  go(href("match", { photo: 1 }));
}

const chooser = document.getElementById("photo");
document.getElementById("choose-photo").onclick = () => chooser.click();
chooser.onchange = () => {
  usePhoto(chooser.files[0]);
  chooser.value = "";
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  usePhoto(event.dataTransfer.files[0]);
});
addEventListener("hashchange", draw);
draw();
