// Changes that can be taken back. Each one's notice has an Undo button.
import { call, catalogChanged, json, send } from "./api.js";
import { notify } from "./parts.js";
import { redraw } from "./router.js";

const afterUndo = new Map(); // What puts the page back too, by action.

export async function undo(action) {
  const { label, notes } = await send("POST", "undo", { action });
  catalogChanged();
  notify([`Undone: ${label}.`, ...notes].join(" "));
  (afterUndo.get(action) ?? redraw)();
}

/** @typedef {string | ((answer: any) => string)} Notice It may be a function of the answer. */

/** @type {(method: string, path: string, how: { body?: object, photo?: Blob, values?: object, notice: Notice, onUndone?: () => void }) => Promise<any>} */
export async function change(method, path, { body, photo, values = {}, notice, onUndone }) {
  let action;
  const onHeaders = (headers) => (action = Number(headers.get("Goeswith-Action")));
  const answer = await call(path, values, { method, body: photo, ...(body && json(body)), onHeaders });
  if (onUndone) afterUndo.set(action, onUndone);
  notify(typeof notice === "function" ? notice(answer) : notice, action ? () => undo(action) : null);
  return answer;
}
