// The URL holds each view's state. Only an uploaded photo lives in memory, and is never stored.
import { queryString } from "./api.js";

export const state = { catalog: null, photo: null, photoUrl: "" };

export function route() {
  const [, path = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { path, params: new URLSearchParams(query) };
}

export const href = (path, values = {}) => `#/${path}${queryString(values)}`;

export const redraw = () => dispatchEvent(new Event("hashchange"));

export function go(address) {
  if (location.hash === address) redraw();
  else location.hash = address;
}

// The current address with some of its values replaced.
export function changed(values) {
  const { path, params } = route();
  const kept = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return href(path, { ...kept, ...values });
}

export const filters = (params) =>
  Object.fromEntries(["color", "price", "stock"].map((name) => [name, params.get(name)]));

export function where(params) {
  const { color, price, stock } = filters(params);
  return [color && `color=${color}`, price && `price<=${price}`, stock && "in_stock=any"];
}

// The part of a query that is not in the catalogue.
export function outsider(params) {
  if (params.has("photo") && !state.photo) {
    throw new Error("Photos are not kept. Choose “Match a photo” to add it again.");
  }
  return {
    values: { text: params.get("text"), query_slot: params.get("as") },
    photo: params.has("photo") ? state.photo : null,
    link: { text: params.get("text"), photo: params.get("photo"), as: params.get("as") },
  };
}
