// Saying what looks are for: by a tap, or in words.
import { el } from "./dom.js";
import { note, route, step } from "./router.js";

// What each button says, and the words that the server is given.
const TAPS = {
  weather: { Freezing: "-5°C", Chilly: "10°C", Mild: "18°C", Heatwave: "32°C" },
  plan: { Work: "smart office", Weekend: "casual weekend", Evening: "elegant evening dinner", Sport: "gym workout" },
};

const ABOUT_WEATHER = /\d|degree|cold|hot|warm|cool|mild|freez|frost|snow|rain|chill|heat|sun(?!d)|winter|summer/i;

export const occasionOf = (params) =>
  [...Object.entries(TAPS).map(([name, taps]) => taps[params.get(name)]), params.get("for")?.trim()].filter(Boolean).join(", ");

// Words count once they are submitted; until then they are a draft. The latest word on the weather wins.
export function occasionForm(params, placeholder, ...more) {
  const submitted = (now) => ({ for: now.get("draft") ?? now.get("for"), draft: null });
  const submit = (event) => {
    event.preventDefault();
    const words = event.target.words.value;
    step({ for: words, draft: null, ...(ABOUT_WEATHER.test(words) && { weather: null }) });
  };
  const tap = (name, label) => el("button", { "aria-pressed": String(params.get(name) === label),
    onclick: () => step((now) => ({ ...submitted(now), [name]: now.get(name) !== label && label })) }, label);
  const now = route().params;
  return el("div", { class: "occasions" },
    el("div", { class: "buttons taps" }, Object.entries(TAPS).map(([name, taps]) => Object.keys(taps).map((label) => tap(name, label)))),
    el("form", { onsubmit: submit },
      el("input", { name: "words", class: "wide", maxlength: 200, placeholder, "aria-label": "Occasion or weather",
        value: now.get("draft") ?? now.get("for"), oninput: ({ target }) => note({ draft: target.value || " " }) }),
      el("button", null, "Show")), more);
}
