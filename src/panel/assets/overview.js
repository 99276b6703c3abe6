// The counters and the categories.

import { bar, element, part, update } from "./dom.js";
import { showTimeline } from "./timeline.js";
import { figure } from "./words.js";

/** @import { Report } from "./types.d.ts" */

/** @type {Record<string, [name: string, meaning: string]>} */
const CATEGORIES = {
  fs: ["Files", "fs: a path, a drive or a file permission"],
  schema: ["Usage", "schema: wrong arguments or flags"],
  parse: ["Syntax", "parse: bad syntax or data"],
  timeout: ["Timeout", "timeout: it took too long"],
  guard: ["Refusal", "guard: refused by Moth, a policy or a sandbox"],
  runtime: ["Runtime", "runtime: every other error"],
};

/** @param {string} category */
export const categoryName = (category) => CATEGORIES[category]?.[0] ?? category;

/** @param {Report} report */
export function showOverview(report) {
  document.title = `${report.project} · Moth`;
  update(part("project"), [report.project]);
  showCounters(report);
  showTimeline(report.timeline);
  showCategories(report.categories);
}

/** @param {Report} report */
function showCounters({ totals, advice }) {
  const results = [
    `${figure(advice.worked)} worked`,
    `${figure(advice.in_vain)} in vain`,
    `${figure(advice.not_followed)} not followed`,
  ];
  const states = `${figure(totals.fixed)} fixed, ${figure(totals.open)} open`;
  const ofTeam = totals.team_only > 0 ? `, ${figure(totals.team_only)} from the team file` : "";
  /** @type {[string, number, string][]} */
  const counters = [
    ["Failures", totals.failures, "seen in agents’ calls"],
    ["Lessons", totals.lessons + totals.team_only, states + ofTeam],
    ["Advised", totals.advised, results.join(", ")],
    ["Blocked", totals.blocks, "repeats and forbidden calls"],
  ];
  const tiles = counters.map(([name, value, note]) => {
    const number = element("dd.figure", [figure(value)], { id: `count-${name.toLowerCase()}` });
    return element("div", [element("dt", [name]), number, element("dd", [note])]);
  });
  update(part("counters"), tiles);
}

/** @param {Report["categories"]} categories */
function showCategories(categories) {
  const most = Math.max(...Object.values(categories));
  const rows = Object.entries(categories)
    .sort(([, one], [, other]) => other - one)
    .map(([category, value]) => {
      const name = element("span", [categoryName(category)]);
      const cells = [name, element("span.track", [bar(category, value, most)]), element("span", [figure(value)])];
      return element("li", cells, { title: CATEGORIES[category]?.[1] ?? category });
    });
  update(part("categories"), rows);
}
