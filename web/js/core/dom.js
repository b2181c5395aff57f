// The one way in which elements are made. Strings only ever become text nodes or attribute values,
// so no data can turn into markup.

/** @typedef {Node | string | number | null | undefined | false | Children} Child */
/** @typedef {{[index: number]: Child, length: number}} Children */
/**
 * A function listens for the event of its name. An object, under `style`, sets CSS properties
 * through the object model, which the Content-Security-Policy allows. false and null set nothing.
 * @typedef {Record<string, string | number | boolean | null | undefined |
 *   ((event: any) => unknown) | Record<string, string | number>>} Attributes
 */

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] a string is the class
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const entries = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(entries)) {
    if (value === null || value === undefined || value === false) continue;
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (typeof value === "object") {
      for (const [property, setting] of Object.entries(value)) {
        element.style.setProperty(property, String(setting));
      }
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...flatten(children));
  return element;
}

/**
 * Replaces the children. Keyboard focus moves to the new element with the old one's `data-key`.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute("data-key");
  parent.replaceChildren(...flatten(children));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Calls `onShown` once the element is in the page and has a size, and `onGone` when it has left.
 * @param {HTMLElement} element
 * @param {() => void} onShown
 * @param {() => void} [onGone]
 */
export function whenShown(element, onShown, onGone) {
  let shown = false;
  const observer = new ResizeObserver(() => {
    if (element.isConnected === shown) return;
    shown = element.isConnected;
    if (shown) {
      onShown();
    } else {
      observer.disconnect();
      onGone?.();
    }
  });
  observer.observe(element);
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** @param {string} id of an element in index.html */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let lastId = 0;

export function uniqueId() {
  lastId += 1;
  return `id-${lastId}`;
}
