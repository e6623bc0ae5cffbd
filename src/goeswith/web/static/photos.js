// Photos that are asked about. They live in this page's memory, and are never stored.
import { ask } from "./api.js";

const MOST_MEGABYTES = 20;
const held = new Map();

export function checkSize(file) {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`That photo is over ${MOST_MEGABYTES} MB. Choose a smaller copy.`);
}

// Returns its key. The server makes the preview, since browsers cannot show HEIC.
export async function holdPhoto(file) {
  checkSize(file);
  const preview = URL.createObjectURL(await ask("preview", {}, file));
  const key = `${Date.now().toString(36)}-${held.size}`;
  held.set(key, { file, preview });
  return key;
}

// The part of a query that is not in the catalogue.
export function outsider(params) {
  const [key, text, slot] = ["photo", "text", "as"].map((name) => params.get(name));
  if (key && !held.has(key)) throw new Error("Photos are not kept. Choose “Match a photo” to add it again.");
  const { file, preview } = held.get(key) ?? {};
  const id = key ? "photo" : text && "text";
  return {
    id,
    key,
    photo: file,
    values: { text, query_slot: slot },
    link: { text, photo: key, as: slot },
    shown: (item) => (item.id === id ? { ...item, preview, isOutside: true } : item),
  };
}
