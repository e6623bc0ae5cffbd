// Dates are written as 2027-03-01, and today is the user's own, wherever the server is.
const written = (date) => date.toISOString().slice(0, 10);

export const today = () => written(new Date(Date.now() - new Date().getTimezoneOffset() * 60_000));
export const later = (date, days) => written(new Date(Date.parse(date) + days * 86_400_000));
export const dateIn = (text) => (/^(19|20|21)\d\d-\d\d-\d\d$/.test(text) && Date.parse(text) ? later(text, 0) : null);
export const weekdayOf = (date) => (new Date(date).getUTCDay() + 6) % 7; // From Monday.

/** @param {Intl.DateTimeFormatOptions} parts */
export const inWords = (date, parts = { weekday: "short", day: "numeric", month: "short" }) =>
  new Date(date).toLocaleDateString("en-GB", { timeZone: "UTC", ...parts });

export const dayName = (date) => ({ [today()]: "today", [later(today(), -1)]: "yesterday" })[date] ?? inWords(date);
