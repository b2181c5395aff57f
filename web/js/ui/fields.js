import { fill, h, uniqueId } from "../core/dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */
/** @typedef {string | [string, string]} Choice a value, or a value and its label */

/**
 * A control with its label, and a place beside it for showError.
 * @param {string} label
 * @param {Control} control
 * @param {{hint?: string, wide?: boolean}} options
 */
export function field(label, control, { hint, wide } = {}) {
  const id = uniqueId();
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  control.addEventListener("input", () => showError(control, ""));
  return h(
    "div",
    wide ? "field wide" : "field",
    h("label", { for: id }, label),
    control,
    h("p", { class: "field-error", id: `${id}-error` }),
    hint && h("p", { class: "hint", id: `${id}-hint` }, hint),
  );
}

/**
 * @param {Control} control one that was given to `field`
 * @param {string} message empty to clear the error
 */
export function showError(control, message) {
  control.setAttribute("aria-invalid", String(message !== ""));
  control.nextElementSibling?.replaceChildren(message);
}

/**
 * Keeps the selection if it is still on offer.
 * @param {HTMLSelectElement} control
 * @param {Choice[]} choices
 * @param {string} [selected]
 */
export function offer(control, choices, selected = control.value) {
  const options = choices.map((choice) => {
    const [value, label] = typeof choice === "string" ? [choice, choice] : choice;
    return h("option", { value, selected: value === selected }, label);
  });
  fill(control, options);
}

/**
 * @param {string} name
 * @param {Choice[]} choices
 * @param {string | null} [selected]
 */
export function select(name, choices, selected) {
  const control = h("select", { name, "data-key": name });
  offer(control, choices, selected ?? "");
  return control;
}

/**
 * @param {string} name
 * @param {import("../core/dom.js").Attributes} [attributes]
 */
export function input(name, attributes = {}) {
  const literal = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input", { name, type: "text", "data-key": name, ...literal, ...attributes });
}

/**
 * Lists that choose one op and one dtype, or all.
 * @param {import("../core/types.js").Kernels} kernels
 * @param {URLSearchParams} [chosen] may name an op that only another machine has
 */
export function kernelFilters({ ops, plugins, dtypes }, chosen = new URLSearchParams()) {
  /** @type {(name: string, known: {name: string}[]) => HTMLSelectElement} */
  const filter = (name, known) => {
    const names = known.map((entry) => entry.name).concat(chosen.get(name) || []);
    return select(name, [["", "All"], ...new Set(names)], chosen.get(name));
  };
  return { op: filter("op", [...ops, ...plugins]), dtype: filter("dtype", dtypes) };
}
