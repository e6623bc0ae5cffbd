// Photos that are asked about. They live in this page's memory, and are never stored.
import { ask, state } from "./api.js";

const MOST_MEGABYTES = 20;
const held = new Map();

export function checkSize(file) {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`That photo is over ${MOST_MEGABYTES} MB. Choose a smaller copy.`);
}

// Returns its key. The server makes the preview, since browsers cannot show HEIC.
export async function holdPhoto(file) {
  checkSize(file);
  const [small, seen] = await Promise.all([ask("preview", {}, file), state.catalog.splits_photos && ask("pieces", { k: 1 }, file)]);
  const pieces = seen?.pieces?.length > 1 ? await Promise.all(seen.pieces.map((piece) => cropped(small, piece, seen.size))) : [];
  const key = `${Date.now().toString(36)}-${held.size}`;
  held.set(key, { file, preview: URL.createObjectURL(small), pieces });
  return key;
}

async function cropped(small, { slot, color, box }, size) {
  const [bitmap, shares] = [await createImageBitmap(small), box.map((each, at) => each / size[at % 2])];
  const [left, top, right, bottom] = shares.map((share, at) => share * (at % 2 ? bitmap.height : bitmap.width));
  const canvas = new OffscreenCanvas(Math.ceil(right - left), Math.ceil(bottom - top));
  canvas.getContext("2d")?.drawImage(bitmap, -left, -top);
  return { slot, color, shares, preview: URL.createObjectURL(await canvas.convertToBlob()) };
}

// The part of a query that is not in the catalogue. `worn` are the pieces of an outfit that count.
export function outsider(params) {
  const [key, text, slot] = ["photo", "text", "as"].map((name) => params.get(name));
  if (key && !held.has(key)) throw new Error("Photos are not kept. Choose “Match a photo” to add it again.");
  const { file, preview, pieces = [] } = held.get(key) ?? {};
  const [id, dismissed] = [key ? "photo" : text && "text", params.getAll("dismiss")];
  const worn = pieces.filter((piece) => (slot ? piece.slot === slot : !dismissed.includes(piece.slot)));
  const corrected = worn.length === 1 && params.get("is"); // With all others dismissed, a slot is that piece's own.
  const asked = corrected ? { query_slot: corrected, dismiss: pieces.filter((piece) => piece !== worn[0]).map((piece) => piece.slot) } : { query_slot: slot, dismiss: dismissed };
  const has = (itemId) => itemId === id || worn.some((piece) => itemId === `${id}-${piece.slot}`);
  const previewOf = (item) => worn.find((piece) => piece.slot === item.slot || corrected)?.preview ?? preview;
  return {
    id, key, has, preview, pieces, worn, dismissed, corrected,
    picked: slot,
    photo: file,
    values: { text, ...asked },
    link: { text, photo: key, as: slot, is: corrected, dismiss: dismissed },
    shown: (item) => (has(item.id) ? { ...item, preview: previewOf(item), isOutside: true } : item),
  };
}
