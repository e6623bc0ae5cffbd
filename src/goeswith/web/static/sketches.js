// A slot's sketch, its other ideas, and a wish in words. Either re-ranks the row beside it.
import { el } from "./dom.js";
import { drawn } from "./parts.js";
import { note, route, step } from "./router.js";

export const IDEAS = 3;

export const likeOf = (params, slot) => params.get(`like-${slot}`)?.trim();

// `asked` is the query with its filters. The ideas come as one picture, of which each shows its part.
export function sketchCard({ slot, ideas, like, refusal }, asked, outside) {
  const [wish, draft] = [`like-${slot}`, `draft-${slot}`];
  const part = (at, alt) => el("span", { class: `picture idea at-${at}` },
    drawn("sketch", { ...asked, slot, k: IDEAS }, outside, { alt }));
  const isTyped = like && !refusal && !ideas.some(({ text }) => text === like);
  const shown = Math.max(ideas.findIndex(({ text }) => text === like), 0);
  const title = isTyped ? like : ideas[shown].text;
  const choice = ({ text }, at) => el("button", { class: "bare", key: at, title: text, "aria-label": text,
    "aria-pressed": String(text === like), onclick: () => step({ [wish]: text !== like && text, [draft]: null }) }, part(at, ""));
  const submit = (event) => {
    event.preventDefault();
    step({ [wish]: event.target.wish.value.trim(), [draft]: null });
  };
  return el("div", { class: "card sketch" },
    isTyped ? drawn("sketch", { ...asked, slot, like }, outside, { class: "picture", alt: `A sketch: ${title}` })
      : part(shown, `A sketch: ${title}`),
    el("span", { class: "title" }, title),
    el("span", { class: "quiet" }, "A sketch, not a real piece"),
    el("div", { class: "ideas", role: "group", "aria-label": "Ideas" }, ideas.map(choice)),
    el("form", { onsubmit: submit },
      el("input", { name: "wish", id: `wish-${slot}`, type: "search", maxlength: 200, placeholder: "Wish for…", "aria-label": `Wish for the ${slot}`,
        enterkeyhint: "search", value: route().params.get(draft) ?? like,
        oninput: ({ target: { value } }) => (like && !value.trim() ? step({ [wish]: null, [draft]: null }) : note({ [draft]: value || " " })) })),
    refusal && el("p", { class: "mark", role: "alert" }, refusal),
    like && el("button", { class: "plain", onclick: () => step({ [wish]: null, [draft]: null }) }, "Anything"));
}
