// Forget, share, forbid and allow.

import { field, part, update } from "./dom.js";
import { send } from "./source.js";
import { prose } from "./words.js";

/** @import { Action, Lesson } from "./types.d.ts" */

const TOAST_MS = 9000;
let toastTimer = 0;

/**
 * @param {(fingerprint: string) => Lesson | undefined} listed
 * @param {() => Promise<void>} refresh
 */
export function offerActions(listed, refresh) {
  /**
   * Returns whether it was done.
   * @param {Action} action
   * @param {(HTMLElement | null | undefined)[]} nearby Where the focus goes if its button is no more.
   */
  async function perform(action, nearby = []) {
    try {
      toast(await send(action));
    } catch (error) {
      toast(`Not done: ${/** @type {Error} */ (error).message}`);
      return false;
    }
    await refresh();
    if (document.activeElement === document.body) nearby.find((near) => near?.isConnected)?.focus();
    return true;
  }

  part("main").addEventListener("click", async ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const { allow, share, forget, fix } = target.dataset;
    const item = target.closest("details");
    const around = [item, item?.nextElementSibling, item?.previousElementSibling];
    const nearby = [...around.map((each) => each?.querySelector("summary")), part("lessons-title")];
    if (allow) await perform({ action: "allow", tool: allow }, [part("guard-title")]);
    if (share) await perform({ action: "share", lesson: share }, nearby);
    const lesson = forget && listed(forget);
    if (lesson && (await confirmForget(lesson, fix))) {
      await perform({ action: "forget", lesson: lesson.fingerprint, fix, shared: field("withdraw").checked }, nearby);
    }
  });

  part("forbid").addEventListener("submit", async (event) => {
    event.preventDefault();
    const input = field("tool");
    const tool = input.value;
    if ((await perform({ action: "forbid", tool })) && input.value === tool) input.value = "";
  });
}

/**
 * @param {Lesson} lesson
 * @param {string | undefined} fixId
 * @returns {Promise<boolean>}
 */
function confirmForget(lesson, fixId) {
  const dialog = /** @type {HTMLDialogElement} */ (part("confirm"));
  const fix = lesson.fixes.find(({ id }) => id === fixId);
  update(part("confirm-title"), [fix ? "Forget this fix?" : "Forget this lesson?"]);
  update(part("confirm-subject"), [fix?.text ?? lesson.error]);
  update(part("confirm-effect"), [
    `Moth will never learn or tell ${fix ? "it" : "its fixes"} here again. This cannot be undone.`,
  ]);
  part("confirm-team").hidden = !(fix ? [fix] : lesson.fixes).some(({ shared }) => shared);
  field("withdraw").checked = false;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "forget"), { once: true });
  });
}

/** @param {string} message */
function toast(message) {
  update(part("toast"), prose(message));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => update(part("toast"), []), TOAST_MS);
}
