// The small pieces that every view is made of.
import { classes, h } from "../core/dom.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {"neutral" | "info" | "good" | "warn" | "bad"} Tone */

/**
 * Also names the browser's tab.
 * @param {string} title
 * @param {{parent?: [string, string], badges?: Child, summary?: Child, actions?: Child}} options
 *   parent is the label and address of the view above
 */
export function pageHeader(title, { parent, badges, summary, actions } = {}) {
  document.title = `${title} · redtune`;
  return h(
    "header",
    "page-header",
    h(
      "div",
      "page-title",
      parent && h("a", { class: "back", href: parent[1] }, icon("left"), parent[0]),
      h("div", "row", h("h1", {}, title), badges),
      summary && h("div", "muted", summary),
    ),
    actions && h("div", "row", actions),
  );
}

/**
 * @param {{title: string, hint?: Child, actions?: Child, id?: string}} heading
 * @param {Child[]} children
 */
export function card({ title, hint, actions, id }, ...children) {
  return h(
    "section",
    { class: "card", id },
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, title), hint && h("p", "hint", hint)),
      actions && h("div", "row", actions),
    ),
    children,
  );
}

/**
 * @param {string} text
 * @param {Tone} [tone]
 * @param {string} [explanation]
 */
export function badge(text, tone = "neutral", explanation = undefined) {
  return h("span", { class: `badge ${tone}`, title: explanation }, text);
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child} [note]
 */
export function stat(label, value, note) {
  return h("div", "stat", h("dt", {}, label), h("dd", {}, value), note && h("dd", "hint", note));
}

/** @param {[string, Child][]} rows */
export function facts(rows) {
  return h(
    "dl",
    "facts",
    rows.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * @param {Tone} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" },
    icon(tone === "warn" || tone === "bad" ? "alert" : "check"),
    h("div", {}, children),
  );
}

/**
 * What stands where there is nothing to show.
 * @param {IconName} symbol
 * @param {string} title
 * @param {Child} text
 * @param {Child} [action]
 */
export function placeholder(symbol, title, text, action) {
  return h(
    "div",
    classes("placeholder", symbol === "alert" && "bad"),
    icon(symbol),
    h("h3", {}, title),
    h("p", "muted", text),
    action,
  );
}

/**
 * A bar beside a number that says the same.
 * @param {number} fraction
 */
export function meter(fraction) {
  return h("span", { class: "meter", style: { "--fraction": Math.min(fraction, 1) } });
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} click
 * @param {{symbol?: IconName, kind?: "primary" | "danger" | "quiet", disabled?: boolean}} options
 */
export function button(label, click, { symbol, kind, disabled } = {}) {
  const attributes = { type: "button", class: classes("button", kind), "data-key": label };
  return h("button", { ...attributes, click, disabled }, symbol && icon(symbol), label);
}

/**
 * A button that shows only its icon.
 * @param {string} label
 * @param {IconName} symbol
 * @param {() => unknown} click
 * @param {string} [key] what identifies it across redraws, if its label changes
 */
export function iconButton(label, symbol, click, key = label) {
  const names = { "aria-label": label, title: label, "data-key": key };
  return h(
    "button",
    { type: "button", class: "button quiet square", ...names, click },
    icon(symbol),
  );
}

/**
 * @param {string} label
 * @param {string} address
 * @param {IconName} [symbol]
 */
export function linkButton(label, address, symbol) {
  return h("a", { class: "button", href: address }, symbol && icon(symbol), label);
}
