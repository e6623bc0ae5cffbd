// The address holds each view's state. It is read when something is clicked, never when it is drawn.
import { queryString } from "./api.js";

const FILTERS = ["color", "price", "stock"];
const TYPING_PAUSE = 250;
let listener, timer;

function parsed(address) {
  const [, path = "", query = ""] = address.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { path, params: new URLSearchParams(query) };
}

export const route = () => parsed(location.hash);
export const href = (path, values = {}) => `#/${path}${queryString(values)}`;
const valuesOf = (params) => Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));

// `values` replace some of the current ones, and may be a function of those.
function changed(values) {
  const { path, params } = route();
  return href(path, { ...valuesOf(params), ...(typeof values === "function" ? values(params) : values) });
}

// `how` is "new" for a page that starts at its top, "same" for one that changes in place, or "back".
function draw(how, delay = 0) {
  clearTimeout(timer);
  const start = listener(how);
  timer = setTimeout(start, delay);
}

export const redraw = () => draw("same");

function push(address, how) {
  if (address !== location.hash) history.pushState(null, "", address);
  draw(how);
}

// The filters come along to every page. A whole look is never of one colour, so that one stays behind.
export function go(address) {
  const { path, params } = parsed(address);
  const filters = Object.fromEntries(FILTERS.filter((name) => name !== "color" || path !== "look").map((name) => [name, route().params.get(name)]));
  push(href(path, { ...valuesOf(params), ...filters }), "new");
}

// A step that Back undoes.
export const step = (values, how = "same") => push(changed(values), how);

// Neither a step nor a redraw.
export const note = (values) => history.replaceState(history.state, "", changed(values));

export function typed(values) {
  note(values);
  draw("same", TYPING_PAUSE);
}

const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

// The attributes of a link to this page with some values changed.
export const stepping = (values, how) => ({
  href: changed(values),
  onclick(event) {
    if (!isPlain(event)) return;
    event.preventDefault();
    step(values, how);
  },
});

// `onChange` is told at once, and returns what draws the page.
export function listen(onChange) {
  listener = onChange;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => draw("back"));
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#/']");
    if (!link || event.defaultPrevented || !isPlain(event)) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  draw("back");
}
