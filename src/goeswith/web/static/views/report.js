// What the widget earns, and how the last sync went.
import { call } from "../api.js";
import { el } from "../dom.js";
import { counted, warning } from "../parts.js";
import { stepping } from "../router.js";

const LISTED = 100;
const PERIODS = [7, 30, 180];
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const rate = ({ count, share, low, high }) =>
  el("td", null, `${count.toLocaleString()} · ${percent(share)} `, el("span", { class: "quiet" }, `${percent(low)} to ${percent(high)}`));

const table = (first, rows) => el("div", { class: "scrolling" }, el("table", { class: "figures" },
  el("tr", null, [first, "Views", "Clicks", "Adds to cart", "Value"].map((name) => el("th", { scope: "col" }, name))),
  rows.map(([name, own]) => el("tr", null, el("th", { scope: "row" }, name), el("td", null, own.views.toLocaleString()),
    rate(own.clicks), rate(own.adds), el("td", null, Math.round(own.value).toLocaleString())))));

function lastSync(last) {
  if (!last) return el("p", { class: "quiet" }, "This shop has not been synced.");
  const when = `${last.shop}, ${new Date(last.time).toLocaleString()}`;
  if (last.error) return warning(`${when}: the sync failed, since ${last.error}.`);
  return [el("p", null, `${when}: read ${counted(last.products, "product")}. `,
    last.is_written ? `${last.is_restored ? "Put back" : "Wrote"} the links of ${last.changes}.` : `The links of ${last.changes} would change. Nothing was written.`),
  last.edited > 0 && el("p", null, `Left ${counted(last.edited, "product")} for the next sync, since the links were edited meanwhile.`),
  last.failed > 0 && warning(`The shop refused the links of ${counted(last.failed, "product")}.`)];
}

export async function report(params) {
  const days = PERIODS.find((each) => each === Number(params.get("days"))) ?? 30;
  const { total, products, comparison, last_sync } = await call("report", { days });
  const section = (title, ...content) => el("section", { key: title, "aria-label": title }, el("div", { class: "heading" }, el("h2", null, title)), content);
  return el("div", null,
    el("div", { class: "toolbar" }, el("h1", null, "Report"),
      el("nav", { class: "tabs", "aria-label": "Period" }, PERIODS.map((each) => el("a", { "aria-current": each === days && "true", ...stepping({ days: each }) }, `${each} days`)))),
    section("The last sync", lastSync(last_sync)),
    comparison && section("Against random partners", el("p", null, comparison.verdict),
      table("Partners", [["Ours", comparison.ours], ["Random", comparison.random]])),
    section("The widget", total.views === 0 ? el("p", { class: "quiet" }, "No view was counted in these days. The widget’s server counts when it is started with --count.")
      : [el("p", { class: "quiet" }, "Each share is of the views, with its 95% interval. The value is what was put in carts, and not what was bought."),
          table("On the page of", [["All products", total], ...products.slice(0, LISTED).map((each) => [each.title || each.product, each])])]));
}
