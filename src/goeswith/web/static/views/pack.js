// A trip: its days, a look for each, and a list to tick. The address holds all of it.
import { call, refused, state } from "../api.js";
import { el } from "../dom.js";
import { credit } from "../forecast.js";
import { lookCard, opinions } from "../looks.js";
import { chips, joined, wordsOf } from "../occasions.js";
import { caption, counted, picture, pieceButton, reporting, warnings } from "../parts.js";
import { pickAny } from "../picker.js";
import { note, route, step, stepping } from "../router.js";

const EXAMPLE = "travel day, 12°C\noffice, 8 to 17°C, showers\ndinner out, mild";
const toggled = (name, id, isIn) => (now) => ({ [name]: [...now.getAll(name).filter((each) => each !== id), isIn && id] });
const daysIn = (numbers) => (numbers.length === 0 ? "Not worn" : `Day${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`);

export async function pack(params) {
  const [days, musts] = [params.getAll("day"), params.getAll("item")];
  const { pieces, days: planned = [], notes, refusal } = days.length > 0 ? await call("pack", { day: days, item: musts, date: params.get("date"), place: params.get("place") }).catch(refused) : {};
  const known = await Promise.all(planned.map(({ text, understood }) => opinions(wordsOf(understood, text))));
  const now = route().params;
  const ticked = now.getAll("ticked");
  const submit = (event) => {
    event.preventDefault();
    step({ date: event.target.date?.value, place: event.target.place?.value.trim(), day: event.target.days.value.split("\n").map((line) => line.trim()), draft: null });
  };
  const piece = (item) => el("div", { class: "card piece", key: item.id },
    el("label", { class: "tick" }, picture(item),
      el("input", { type: "checkbox", checked: ticked.includes(item.id), onchange: ({ target }) => note(toggled("ticked", item.id, target.checked)) }),
      caption(item)[0]),
    el("span", { class: "quiet" }, daysIn(item.days)),
    el("div", { class: "buttons" }, pieceButton("Must come", item,
      { "aria-pressed": String(musts.includes(item.id)), onclick: () => step(toggled("item", item.id, !musts.includes(item.id))) })));
  // A line such as "3 days of work" is written out, once one of the days changes.
  const oneDay = ({ text, understood }) => (planned.length === days.length ? text : joined(understood.parts) || "casual");
  const day = ({ text, look, understood, notes: said }, at) => el("div", { key: at, role: "group", "aria-label": `Day ${at + 1}` },
    el("h3", null, `Day ${at + 1}: ${text}`),
    look && lookCard(look, known[at], null, wordsOf(understood, text)),
    chips(understood, (words) => step({ day: planned.map((each, place) => (place === at ? words || "casual" : oneDay(each))), draft: null })),
    warnings(said));
  return el("div", null, el("h1", null, "Pack"),
    el("p", { class: "quiet" }, "The fewest pieces that dress each day of a trip well. Write one day on each line."),
    el("form", { class: "trip", onsubmit: submit },
      el("textarea", { name: "days", rows: Math.max(days.length + 1, 4), maxlength: 4000, placeholder: EXAMPLE, "aria-label": "The days of the trip",
        oninput: ({ target }) => note({ draft: target.value || " " }) }, now.get("draft") ?? days.join("\n")),
      !state.catalog.read_only && [el("div", { class: "fields" },
        el("label", { class: "field" }, "Where to (optional)", el("input", { name: "place", maxlength: 100, owned: true, key: now.get("place"), value: now.get("place") })),
        el("label", { class: "field" }, "First day", el("input", { name: "date", type: "date", owned: true, key: now.get("date"), value: now.get("date") }))),
      el("p", { class: "quiet credit" }, "With a town, the forecast gives the weather. Its name is sent to Open-Meteo.com.")],
      el("div", { class: "buttons" }, el("button", { class: "solid" }, "Pack"),
        el("button", { type: "button", onclick: reporting(() => pickAny("What must come?", ({ id }) => step(toggled("item", id, true)))) }, "Choose a piece that must come"),
        musts.length > 0 && el("a", stepping({ item: null }), pieces ? "None must come" : `${counted(musts.length, "piece")} must come. Clear`))),
    warnings(refusal, notes),
    pieces && [
      el("section", { key: "pieces", "aria-label": "Packing list" },
        el("div", { class: "heading" }, el("h2", null, `${counted(pieces.length, "piece")} for ${counted(planned.length, "day")}`)),
        el("div", { class: "grid small" }, pieces.map(piece))),
      el("section", { key: "days", "aria-label": "Days" }, el("h2", null, "Day by day"), credit(...planned.map(({ understood }) => understood)),
        el("div", { class: "looks days" }, planned.map(day)))]);
}
