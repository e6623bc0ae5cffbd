// A look for each of seven days. A change to one day leaves the others alone.
import { call, state } from "../api.js";
import { dateIn, inWords, later, today } from "../dates.js";
import { el } from "../dom.js";
import { credit, placeButton } from "../forecast.js";
import { adviceOn, lookAddress, lookPicture, markedPieces } from "../looks.js";
import { chips, wordsOf } from "../occasions.js";
import { message, reporting, warnings } from "../parts.js";
import { href, redraw, stepping } from "../router.js";
import { change } from "../undo.js";
import { keyOf, wearButton } from "../wearing.js";

const DAYS = 7;

async function plan(days, notice, again = false) {
  await change("PUT", "plan", { body: { days, again }, notice });
  redraw();
}

export async function week(params) {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "It keeps no plans."));
  const first = dateIn(params.get("from")) ?? today();
  const last = later(first, DAYS - 1);
  const [{ days }, { looks: worn }] = await Promise.all([call("plan", { date: first, days: DAYS }), call("worn", { first, last })]);
  const wornOn = (date) => worn.filter((look) => look.date === date);
  const open = days.filter(({ date }) => date >= today() && wornOn(date).length === 0);
  const typed = (date) => /** @type {HTMLInputElement} */ (document.getElementById(`day-${date}`)).value;
  const planAll = reporting(() => plan(Object.fromEntries(open.map(({ date }) => [date, typed(date)])), ({ action }) => (action ? "Planned." : "Every day has its look.")));

  function day({ date, text, look, troubled, understood, notes }) {
    const [done, items] = [wornOn(date), look?.items ?? []];
    const [isOpen, shown] = [open.some((each) => each.date === date), done[0]?.items ?? items];
    const planIt = reporting(() => plan({ [date]: typed(date) }, "Planned."));
    const another = reporting(() => plan({ [date]: text }, ({ days: [now] }) =>
      (keyOf(now.look?.items ?? []) === keyOf(items) ? "No other look suits that day as well." : "Changed."), true));
    const clear = reporting(() => change("DELETE", "plan", { values: { date }, notice: "Cleared." }).then(redraw));
    const address = done.length > 0 ? href("calendar", { day: date }) : lookAddress([...items, ...troubled], null, { for: wordsOf(understood, text), date, text_of_day: text, from: params.get("from") });
    const isPlanned = items.length + troubled.length > 0;
    return el("article", { class: "look-card", key: date, "aria-label": inWords(date) },
      el("h3", null, inWords(date), date === today() && el("span", { class: "quiet" }, " · today")),
      el("form", { onsubmit: (event) => event.preventDefault() },
        el("input", { id: `day-${date}`, class: "wide", maxlength: 200, value: text, disabled: !isOpen, placeholder: "What is on?",
          enterkeyhint: "done", "aria-label": `What is on, ${inWords(date)}`, onchange: planIt })),
      shown.length > 0 ? el("a", { href: address }, lookPicture(shown))
        : el("div", { class: "worn blank" }, isOpen ? el("button", { onclick: planIt }, "Plan this day") : "Nothing planned"),
      done.length > 0 ? el("p", { class: "quiet" }, "What you wore") : [chips(understood), look && adviceOn(look), markedPieces(items, troubled), isPlanned || text ? warnings(notes) : null],
      el("div", { class: "buttons" }, date <= today() && wearButton(shown, done, date),
        isOpen && isPlanned && [el("button", { key: "another", onclick: another }, "Another"), el("a", { class: "button", href: address }, "Edit")],
        done.length === 0 && (isPlanned || text) && el("button", { key: "clear", onclick: clear }, "Clear")));
  }

  const turn = (by, label) => el("a", { class: "button", ...stepping({ from: later(first, by) }) }, label);
  return el("div", null,
    el("div", { class: "toolbar" },
      el("div", null, el("h1", null, "The week"), el("p", { class: "quiet" }, "Say what is on, or leave a day empty. ", placeButton())),
      el("div", { class: "buttons" }, turn(-DAYS, "Earlier"), turn(DAYS, "Later"),
        el("button", { id: "plan", class: "solid", disabled: open.length === 0, onclick: planAll }, "Plan the week"))),
    credit(...days.map(({ understood }) => understood)),
    el("div", { class: "looks many week" }, days.map(day)));
}
