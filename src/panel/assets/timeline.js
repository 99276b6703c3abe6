// The chart of the last 30 days. The pointer or the arrow keys pick a day to read out.

import { bar, element, part, update } from "./dom.js";
import { dayName, figure } from "./words.js";

/** @import { Day } from "./types.d.ts" */

const SERIES = /** @type {const} */ ([
  ["failures", "failed"],
  ["fixed", "fixed"],
  ["blocks", "blocked"],
]);

const chart = part("timeline");
/** @type {Day[]} */
let days = [];
/** @type {number | null} */
let picked = null;

/** @param {Day[]} timeline */
export function showTimeline(timeline) {
  days = timeline;
  const highest = Math.max(1, ...days.flatMap((day) => SERIES.map(([name]) => day[name])));
  // The middle of the scale is a round number too.
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 2)));
  const ceiling = Math.ceil(highest / step) * step;
  const columns = days.map((day, index) => {
    const bars = SERIES.map(([name]) => bar(name, day[name], ceiling));
    return element(index === picked ? "div.day.picked" : "div.day", bars, { "data-day": String(index) });
  });
  const marked = [days[0], days[days.length >> 1], days.at(-1)];
  update(chart, [
    element(
      "div.scale",
      [ceiling, ceiling / 2, 0].map((mark) => element("span", [figure(mark)])),
    ),
    element("div.plot", columns),
    element(
      "div.dates",
      marked.map((day) => day && element("span", [dayName(day.date)])),
    ),
  ]);

  const day = picked === null ? undefined : days[picked];
  const span = day ? dayName(day.date) : "30 days";
  const sums = SERIES.map(([name, verb]) => {
    const sum = (day ? [day] : days).reduce((total, each) => total + each[name], 0);
    return element(`span.key.${name}`, [`${figure(sum)} ${verb}`]);
  });
  update(part("readout"), [element("span", [span], { title: "Days are in UTC" }), ...sums]);
  chart.ariaValueMax = String(Math.max(0, days.length - 1));
  chart.ariaValueNow = String(picked ?? chart.ariaValueMax);
  chart.ariaValueText = `${span}: ${sums.map((sum) => sum.textContent).join(", ")}`;
}

/** @param {number | null} index */
function pick(index) {
  picked = index === null ? null : Math.max(0, Math.min(days.length - 1, index));
  showTimeline(days);
}

chart.addEventListener("pointerover", ({ target }) => {
  const column = target instanceof Element && target.closest("[data-day]");
  pick(column ? Number(column.getAttribute("data-day")) : null);
});
chart.addEventListener("pointerleave", () => pick(null));
chart.addEventListener("blur", () => pick(null));
chart.addEventListener("keydown", (event) => {
  const from = picked ?? days.length;
  const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: days.length }[event.key];
  if (to === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  pick(to);
});
