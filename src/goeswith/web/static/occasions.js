// Saying what looks are for: by a tap, or in words. What was understood is shown as chips.
import { call, refused } from "./api.js";
import { el } from "./dom.js";
import { reporting, select } from "./parts.js";
import { note, route, step } from "./router.js";

// What each button says, with its field and the words that the server is given.
const TAPS = {
  Freezing: ["degrees", "-5°C"], Chilly: ["degrees", "10°C"], Mild: ["degrees", "18°C"], Heatwave: ["degrees", "32°C"],
  Work: ["dress_code", "office"], Weekend: ["dress_code", "casual"], Evening: ["dress_code", "party"], Sport: ["dress_code", "sport"],
  Home: ["dress_code", "home"], Outdoors: ["dress_code", "outdoors"], Rain: ["sky", "rain"], Snow: ["sky", "snow"],
};
export const DRESS_CODES = ["home", "sport", "outdoors", "beach", "casual", "office", "party", "wedding", "formal", "funeral"];
const STYLES = ["sporty", "street", "classic", "romantic", "boho", "glam"];
const CHOICES = {
  dress_code: ["Dress code", DRESS_CODES],
  sky: ["Sky", ["dry", "rain", "snow"]],
  style: ["Style", [...STYLES, "quiet", "bold", ...STYLES.map((style) => `not ${style}`)]],
};

export const occasionOf = (params) => params.get("for")?.trim() ?? "";
export const joined = (parts) => parts.map(({ words }) => words).filter(Boolean).join(", ");
const typedParts = (understood) => understood?.parts.filter(({ is_forecast }) => !is_forecast) ?? [];

// With the forecast's weather written out, for a page that has no forecast of its own.
export const wordsOf = (understood, said) => (understood?.forecast ? joined(understood.parts) : said);

// `onChange` is given the words for the chips, and whether those overrule the forecast. With none, they can only be read.
export function chips(understood, onChange) {
  const chip = (part, at) => {
    const change = (words) => onChange(joined((part.is_forecast ? understood.parts : typedParts(understood))
      .map((each) => (each === part ? { words } : each))), part.is_forecast);
    const [label, choices] = CHOICES[part.field] ?? [];
    const degrees = (name, title) => el("input", { name, type: "number", step: "any", min: -60, max: 58, required: true, value: String(understood[name]), "aria-label": title,
      onchange: ({ target: { form } }) => {
        const [low, high] = [form.low.valueAsNumber, form.high.valueAsNumber].map((each) => Math.round(10 * each) / 10);
        if (form.reportValidity()) change(name === "low" ? `${low} to ${Math.max(low, high)}°C` : `${Math.min(low, high)} to ${high}°C`);
      } });
    const content = !onChange ? part.words
      : choices ? select({ "aria-label": label, onchange: ({ target }) => change(target.value) }, choices.map((each) => [each, each]), part.words)
        : part.field === "degrees" ? el("form", { onsubmit: (event) => event.preventDefault() }, degrees("low", "Lowest temperature"), "to", degrees("high", "Highest temperature"), "°C")
          : part.words;
    return el("span", { class: "chip", key: `${part.field} ${choices ? "" : at}` }, content,
      onChange && el("button", { "aria-label": `Remove ${part.words}`, onclick: () => change("") }, "×"));
  };
  return understood && el("div", { class: "chips", role: "group", "aria-label": "Understood" },
    el("span", { class: "quiet" }, "Understood:"), understood.parts.map(chip),
    understood.unused.map((words) => el("s", { class: "chip quiet", title: "These words had no effect" }, words)));
}

let known = { occasion: "", parts: [] }; // So that a tap seldom has to wait for the server.

// A tap changes its own part of what has been said, even of words that were not yet submitted.
async function tapped(field, words) {
  const said = () => route().params.get("draft")?.trim() || occasionOf(route().params);
  const occasion = said();
  const { parts = [] } = !occasion ? {} : occasion === known.occasion ? known : await call("understood", { occasion }).catch(refused);
  if (occasion !== said()) return; // The user has moved on meanwhile.
  const kept = parts.filter((part) => part.field !== field);
  const changed = parts.some((part) => part.words === words) ? kept : [...kept, { field, words }];
  known = { occasion: joined(changed), parts: changed };
  step({ for: known.occasion, draft: null, typed: null });
}

// Words count once they are submitted, and then take the place of every earlier tap.
export function occasionForm(occasion, understood, placeholder, ...more) {
  if (occasion === occasionOf(route().params)) known = { occasion, parts: typedParts(understood) };
  const submit = (event) => {
    event.preventDefault();
    const words = event.target.words.value;
    const isUntouched = !words && !route().params.has("draft"); // The chips hold what was said.
    step(isUntouched ? {} : { for: words, typed: words, draft: null });
  };
  const tap = (label, field, words) => el("button", { "aria-pressed": String(typedParts(understood).some((part) => part.words === words)),
    onclick: reporting(() => tapped(field, words)) }, label);
  const now = route().params;
  return el("div", { class: "occasions" },
    el("div", { class: "buttons taps" }, Object.entries(TAPS).map(([label, [field, words]]) => tap(label, field, words))),
    el("form", { onsubmit: submit },
      el("input", { name: "words", class: "wide", maxlength: 200, placeholder, "aria-label": "Occasion or weather",
        value: now.get("draft") ?? now.get("typed"), oninput: ({ target }) => note({ draft: target.value || " " }) }),
      el("button", null, "Show")),
    chips(understood, (words, overrules) => step({ for: words, typed: null, ...(overrules && { forecast: "off" }) })), more);
}
