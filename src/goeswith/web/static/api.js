// Calls to the server. Paths are relative, so the app also works under a proxy's prefix.
import { askForToken } from "./token.js";

const CAUSES = {
  422: "That cannot be used. Is something too long, or are there too many pieces?",
  429: "The server is busy. Try again in a moment.",
  500: "Something went wrong on the server.",
};
// The API names an item by its id, which means nothing to the user.
const PLAINLY = Object.entries({
  "there is no item": "That piece is no longer here.",
  "has neither a photo nor text": "That piece has neither a photo nor a description.",
  "items; give an id": "That stands for several pieces. Choose one of them.",
  "there is no saved look": "That saved look is no longer there.",
});

// What the server said of its catalogue, until something changes that.
/** @type {{ catalog: any, health: { names: string, version: string, revision: string, photos: string } | null }} */
export const state = { catalog: null, health: null };

export function queryString(values) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) if (each || each === 0) query.append(name, each);
  }
  return String(query) && `?${query}`;
}

export const url = (path, values = {}) => `api/${path}${queryString(values)}`;

const sentence = (text) => text.replace(/^[a-z](?![^ ]*[/\\])/, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&.");

export async function call(path, values, options) {
  const headers = { ...options?.headers, "Goeswith-Names": state.health?.names ?? "" };
  const response = await fetch(url(path, values), { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  const { status } = response;
  if (status === 401) {
    await askForToken();
    if (state.catalog) catalogChanged(); // It may be another server by now.
    return call(path, values, options);
  }
  if (status === 409) dispatchEvent(new Event("outdated"));
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({ detail: "the server could not answer" }));
    throw Object.assign(new Error(CAUSES[status] ?? PLAINLY.find(([words]) => detail.includes(words))?.[1] ?? sentence(detail)), { status });
  }
  options?.onHeaders?.(response.headers);
  if (status === 204) return null;
  return response.headers.get("content-type")?.includes("json") ? response.json() : response.blob();
}

export const json = (body) => ({ headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
export const send = (method, path, body) => call(path, {}, { method, ...json(body) });

export const ask = (path, values, photo) =>
  photo ? call(`${path}/photo`, values, { method: "POST", body: photo }) : call(path, values);

// For a page that must stay, with its form, when what was typed is refused.
export function refused(error) {
  if (![400, 404, 413, 422].includes(error.status)) throw error;
  return { refusal: error.message };
}

export function catalogChanged() {
  state.catalog = { ...state.catalog, isStale: true };
}
