// Keeps the page in step with its data and with the reader's choices.

import { offerActions } from "./actions.js";
import { field, inUse, part, update } from "./dom.js";
import { showLessons } from "./lessons.js";
import { showOverview } from "./overview.js";
import { readLessons, readOverview, snapshot } from "./source.js";
import { moment, prose } from "./words.js";

/** @import { Lessons, Listing } from "./types.d.ts" */

const POLL_MS = 1000;
const TYPING_MS = 150;
const PAGE_SIZE = 25;

/** @type {Omit<Listing, "held">} */
let choice = { words: "", top: false, limit: PAGE_SIZE };
let shownChoice = choice;
/** @type {Lessons | undefined} */
let shownLessons;
/** @type {unknown[]} */
let shownFrom = [];
let lastRefresh = Promise.resolve();
let typingTimer = 0;

/** One at a time, so that an old answer never replaces a newer one. */
function refresh() {
  lastRefresh = lastRefresh.then(readAndShow).then(
    () => showConnection(""),
    (error) => showConnection(error.message),
  );
  return lastRefresh;
}

async function readAndShow() {
  const asked = choice;
  const sameList = asked.words === shownChoice.words && asked.top === shownChoice.top;
  const held = sameList ? inUse(part("lessons")).map((item) => item.getAttribute("data-key") ?? "") : [];
  const listing = { ...asked, held };
  const [overview, lessons] = await Promise.all([readOverview(), readLessons(listing)]);
  // The minute is in it because times are shown as "5 min ago".
  const from = [overview, lessons, asked, field("whole-log").checked, Math.floor(Date.now() / 60_000)];
  if (asked !== choice || from.every((each, index) => each === shownFrom[index])) return;
  [shownFrom, shownChoice, shownLessons] = [from, asked, lessons];

  const { failures, blocks } = overview.report.totals;
  const hasLessons = lessons.lessons.length > 0 || asked.words !== "" || asked.top;
  part("main").classList.toggle("blank", failures + blocks === 0 && !hasLessons);
  part("main").hidden = false;
  showOverview(overview);
  showLessons(lessons, listing);
}

/** @param {string} trouble */
function showConnection(trouble) {
  update(part("notice"), prose(trouble));
  if (snapshot) return;
  part("pulse").dataset.state = trouble ? "lost" : "live";
  update(part("pulse"), [trouble ? "Not connected" : "Live"]);
}

function choose() {
  const words = field("search").value.trim();
  const top = field("top").checked;
  // What a search finds is always the latest first.
  part("order").toggleAttribute("disabled", words !== "");
  if (words !== choice.words || top !== choice.top) choice = { words, top, limit: PAGE_SIZE };
  return refresh();
}

async function poll() {
  if (!document.hidden || !shownLessons) await refresh();
  setTimeout(poll, POLL_MS);
}

/** @param {number} index */
function focusLesson(index) {
  const summary = part("lessons").children[index]?.querySelector("summary");
  summary?.focus();
  return summary;
}

part("search").addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(choose, TYPING_MS);
});

part("main").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== "radio") return;
  if (target.name === "log") update(part("log"), []);
  choose();
});

part("more").addEventListener("click", async () => {
  const firstNew = choice.limit;
  choice = { ...choice, limit: firstNew * 2 };
  await refresh();
  focusLesson(firstNew);
});

part("log").addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.find) return;
  field("search").value = target.dataset.find;
  await choose();
  focusLesson(0)?.parentElement?.setAttribute("open", "");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
  if (document.activeElement?.matches("#search, #tool, dialog *")) return;
  event.preventDefault();
  field("search").focus();
});

if (snapshot) {
  document.body.classList.add("snapshot");
  update(part("pulse"), [`Report of ${moment(snapshot.written)}`]);
  refresh();
} else {
  offerActions((fingerprint) => shownLessons?.lessons.find((lesson) => lesson.fingerprint === fingerprint), refresh);
  poll();
}
