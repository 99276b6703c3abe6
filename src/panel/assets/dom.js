// Builds elements and updates the page in place. A string only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */

/** Control characters, and those that hide or reorder text. */
const UNSEEN = /[^\P{Cc}\n\t]|[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]/gu;

/** @param {Child[]} children */
function toNodes(children) {
  return children.flatMap((child) => {
    if (!child) return [];
    return typeof child === "string" ? document.createTextNode(child.replace(UNSEEN, "\ufffd")) : child;
  });
}

/**
 * @param {string} selector A tag and its classes, as in `span.tag.open`.
 * @param {Child[]} children
 * @param {Record<string, string>} attributes `data-key` names an element across updates.
 */
export function element(selector, children = [], attributes = {}) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...toNodes(children));
  return made;
}

/**
 * @param {string} tone
 * @param {number} value
 * @param {number} most
 */
export function bar(tone, value, most) {
  const made = element(`span.bar.${tone}`);
  made.style.setProperty("--share", value > 0 ? `max(2px, ${(100 * value) / most}%)` : "0");
  return made;
}

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/**
 * The items of a list that the reader has open, or has the focus in.
 * @param {Element} list
 */
export const inUse = (list) => [...list.querySelectorAll("details:is([open], :focus-within)")];

/**
 * Gives `parent` these children, keeping the nodes that it has, and with them focus, selection and open details.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, children) {
  /** @param {Node} node */
  const keyOf = (node) => (node instanceof HTMLElement && node.dataset.key) || node.nodeName;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) spare.set(keyOf(node), [...(spare.get(keyOf(node)) ?? []), node]);
  const nodes = toNodes(children).map((wanted) => reuse(spare.get(keyOf(wanted))?.shift(), wanted));
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of nodes) {
    // A node that is moved loses the focus, so the others move around it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node | undefined} present
 * @param {Node} wanted
 */
function reuse(present, wanted) {
  if (!present) return wanted;
  if (present.isEqualNode(wanted)) return present;
  if (present instanceof HTMLElement && wanted instanceof HTMLElement) {
    for (const name of new Set([...present.getAttributeNames(), ...wanted.getAttributeNames()])) {
      const value = wanted.getAttribute(name);
      if (name === "open" || value === present.getAttribute(name)) continue;
      // The content security policy allows a style only through this property.
      if (name === "style") present.style.cssText = wanted.style.cssText;
      else if (value === null) present.removeAttribute(name);
      else present.setAttribute(name, value);
    }
    update(present, [...wanted.childNodes]);
  } else {
    present.nodeValue = wanted.nodeValue;
  }
  return present;
}
