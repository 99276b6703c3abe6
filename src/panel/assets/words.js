// Numbers, times and sentences as people read them.

import { element } from "./dom.js";

const NUMBER = new Intl.NumberFormat("en");
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const UTC_DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** @param {number} value */
export const figure = (value) => NUMBER.format(value);

/**
 * @param {number} value
 * @param {string} noun
 */
export const counted = (value, noun) => `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {string} time */
export const moment = (time) => MOMENT.format(new Date(time));

/** @param {string} date */
export const dayName = (date) => UTC_DAY.format(new Date(date));

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return `${counted(Math.floor(minutes / (24 * 60)), "day")} ago`;
}

/** @param {(string | false | null | undefined)[]} facts */
export const dotted = (facts) => facts.filter(Boolean).join(" · ");

/**
 * Sets what stands in backticks as code. A command that holds backticks itself is left exactly as it is.
 * @param {string} text
 */
export function prose(text) {
  const pieces = text.split("`");
  const isCode = (/** @type {number} */ index) => index % 2 === 1;
  if (pieces.length % 2 === 0 || pieces.some((piece, index) => isCode(index) && (!piece || piece !== piece.trim()))) {
    return [text];
  }
  return pieces.map((piece, index) => (isCode(index) ? element("code", [piece]) : piece));
}
