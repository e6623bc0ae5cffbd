// The wear log, a month at a time. A tapped day can be changed.
import { call, state } from "../api.js";
import { dateIn, inWords, later, today, weekdayOf } from "../dates.js";
import { el } from "../dom.js";
import { lookPicture, markedPieces } from "../looks.js";
import { caption, itemLink, message, picture, pieceButton, reporting, titleOf } from "../parts.js";
import { pickAny } from "../picker.js";
import { href, stepping } from "../router.js";
import { forget, wear } from "../wearing.js";

const A_MONDAY = "2024-01-01";
const firstOf = (date) => `${date.slice(0, 8)}01`;

export async function calendar(params) {
  if (state.catalog.read_only) return message("This server is read-only", el("p", null, "It shows no wear log."));
  const chosen = dateIn(params.get("day")) ?? today();
  const first = firstOf(chosen);
  const last = later(firstOf(later(first, 31)), -1);
  const [{ looks }, { days }] = await Promise.all([call("worn", { first, last }),
    last >= today() ? call("plan", { date: first, days: Number(last.slice(8)) }) : { days: [] }]);
  const plannedFor = (date) => (date >= today() ? days.find((day) => day.date === date)?.look?.items : undefined);
  const wornOn = (date) => looks.filter((look) => look.date === date);
  const cell = (date) => {
    const items = wornOn(date).find((look) => look.items.length > 0)?.items;
    const planned = !items && plannedFor(date);
    const label = `${inWords(date)}: ${items?.map(titleOf).join(", ") ?? (planned ? "planned" : "nothing noted")}`;
    return el("a", { key: date, id: `day-${date}`, class: date > today() && "quiet", "aria-label": label, "aria-current": date === chosen && "date", ...stepping({ day: date }) },
      el("span", null, Number(date.slice(8)), wornOn(date).length > 1 && " +"), items && lookPicture(items), planned && el("div", { class: "planned" }, lookPicture(planned)));
  };
  const turn = (day, label) => el("a", { class: "button", ...stepping({ day: firstOf(day) === firstOf(today()) ? null : day }) }, label);
  return el("div", null,
    el("div", { class: "toolbar" }, el("h1", null, inWords(first, { month: "long", year: "numeric" })),
      el("div", { class: "buttons" }, turn(later(first, -1), "Earlier"), turn(later(last, 1), "Later"))),
    el("div", { class: "diary" },
      el("nav", { class: "month", "aria-label": "Days" },
        Array.from({ length: 7 }, (_, at) => el("span", { class: "quiet" }, inWords(later(A_MONDAY, at), { weekday: "narrow" }))),
        Array.from({ length: weekdayOf(first) }, () => el("i")),
        Array.from({ length: Number(last.slice(8)) }, (_, at) => cell(later(first, at)))),
      dayPanel(chosen, wornOn(chosen), plannedFor(chosen))));
}

function dayPanel(date, looks, planned) {
  const adding = (look) => reporting(() => pickAny("What did you wear?", (item) => wear([...look?.items ?? [], item], date, look?.id)));
  const entry = (look, at) => {
    const without = (gone) => look.items.filter(({ id }) => id !== gone.id);
    const piece = (item) => el("div", { class: "card piece", key: item.id }, itemLink(item, null, picture(item), caption(item)),
      el("div", { class: "buttons" },
        pieceButton("Remove", item, { onclick: reporting(() => (look.items.length > 1 ? wear(without(item), date, look.id) : forget(look))) })));
    return el("div", { class: "entry", key: at, role: "group", "aria-label": `Look ${at + 1}` },
      el("div", { class: "grid tiny" }, look.items.map(piece)), markedPieces([], look.troubled),
      el("div", { class: "buttons" }, el("button", { key: "add", onclick: adding(look) }, "Add a piece"),
        date !== today() && look.items.length > 0 && el("button", { key: "again", onclick: reporting(() => wear(look.items)) }, "Wear again today"),
        el("button", { key: "forget", onclick: reporting(() => forget(look)) }, "Forget")));
  };
  return el("section", { "aria-label": "The day" }, el("h2", null, inWords(date, { weekday: "long", day: "numeric", month: "long" })),
    looks.length === 0 && el("p", { class: "quiet" }, planned ? `Planned: ${planned.map(titleOf).join(", ")}.` : date > today() ? "That day is still to come." : "Nothing is noted for this day."), looks.map(entry),
    date > today() ? el("a", { class: "button", href: href("week", { from: date }) }, planned ? "Change the plan" : "Plan it")
      : el("button", { id: "note", class: looks.length > 0 ? "plain" : "solid", onclick: adding(null) }, looks.length > 0 ? "Note a second look" : "Note what you wore"));
}
