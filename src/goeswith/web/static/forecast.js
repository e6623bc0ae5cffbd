// The place whose forecast is used, and the credit that stands beside its weather.
import { call, catalogChanged, state } from "./api.js";
import { closeDialog, openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { reporting } from "./parts.js";
import { redraw } from "./router.js";
import { change } from "./undo.js";

export function credit(...understood) {
  const source = understood.find((each) => each?.forecast)?.forecast;
  return source && el("p", { class: "quiet credit" }, `Forecast for ${source.place}. `,
    el("a", { href: source.url, target: "_blank", rel: "noopener noreferrer" }, source.credit));
}

async function setPlace(place) {
  await change("PUT", "place", { body: { place }, notice: place ? `The forecast is for ${place.name}.` : "No forecast is asked for any more." });
  closeDialog();
  catalogChanged();
  redraw();
}

function placeForm() {
  const { place } = state.catalog;
  const found = el("div", { class: "places" });
  const alert = el("p", { class: "mark", role: "alert" });
  const search = reporting(async ({ target }) => {
    const { places = [], message = "" } = await call("places", { name: target.town.value }).catch((error) => error);
    alert.textContent = message;
    found.replaceChildren(...places.map((each) => el("button", { onclick: reporting(() => setPlace(each)) }, each.name)));
  });
  return [el("p", null, "The name that you look up is sent to Open-Meteo.com. After that, only the place’s coordinates are, to about a kilometre. Nothing about your clothes is sent."),
    el("form", { class: "toolbar", onsubmit: search },
      el("input", { name: "town", autofocus: true, class: "wide", required: true, maxlength: 100, placeholder: "Your town", "aria-label": "Your town" }), el("button", { class: "solid" }, "Look up")),
    alert, found, el("p", { class: "quiet" }, "Places are from GeoNames, through Open-Meteo.com."),
    place && el("p", null, `Now: ${place.name}. `, el("button", { class: "plain", onclick: reporting(() => setPlace(null)) }, "Stop using the forecast"))];
}

export const placeButton = () => !state.catalog.read_only
  && el("button", { id: "place", class: "plain quiet", onclick: reporting(() => openDialog("Forecast", placeForm, "narrow")) },
    state.catalog.place ? "Change the place" : "Use the forecast");
