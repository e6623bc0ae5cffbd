// Asking for the server's token. Whatever needed it waits, and then goes on.
import { el } from "./dom.js";
import { retryImages } from "./images.js";

let asking = /** @type {Promise<unknown> | null} */ (null);
let complaint = "";
let signedIn = () => {}; // Also by a link that is opened while the dialog asks.

export async function signIn(token) {
  const isWellFormed = /^[\w.~+/=-]+$/.test(token);
  const options = { method: "POST", headers: { Authorization: `Bearer ${token}` } };
  const response = isWellFormed && await fetch("api/session", options).catch(() => null);
  complaint = response && response.ok ? "" : response === null ? "The server does not answer." : "That token is wrong.";
  if (!complaint) signedIn();
  return !complaint;
}

export const askForToken = () => (asking ??= new Promise((resolve) => {
  const alert = el("p", { role: "alert" }, complaint);
  const submit = async (event) => {
    event.preventDefault();
    const isRight = await signIn(event.target.token.value.trim());
    alert.textContent = complaint;
    if (!isRight) event.target.token.select();
  };
  signedIn = () => {
    dialog.remove();
    retryImages(true);
    asking = null;
    resolve(null);
  };
  const dialog = el("dialog", { class: "token", "aria-label": "Token", onclose: () => dialog.isConnected && dialog.showModal() },
    el("h2", null, "This server needs its token"),
    el("p", { class: "quiet" }, "It is printed when the server starts."),
    el("form", { onsubmit: submit },
      el("input", { name: "token", type: "password", "aria-label": "Token", required: true }),
      el("button", { class: "solid" }, "Open")), alert);
  document.body.append(dialog);
  dialog.showModal();
}));
