import { classes, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {{key: string, descending: boolean}} Order */
/** @typedef {{order?: Order, onSort?: (order: Order) => void}} Sorting */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {string} [sort] the key that its heading sorts by
 * @property {string} [hint]
 * @property {boolean} [numeric] aligned right, and sorted largest first
 * @property {boolean} [wraps]
 * @property {"tablet" | "desktop"} [from] the narrowest screen that shows it
 */

/** @param {Column<any>} column */
function columnClass({ numeric, wraps, from }) {
  return classes(numeric && "numeric", wraps && "wraps", from && `from-${from}`);
}

/**
 * @param {Column<any>} column
 * @param {Sorting} sorting
 */
function heading(column, { order, onSort }) {
  const attributes = { scope: "col", class: columnClass(column), title: column.hint };
  const key = column.sort;
  if (!key || !onSort) return h("th", attributes, column.title);
  const active = order?.key === key;
  const descending = active ? !order.descending : Boolean(column.numeric);
  const click = () => onSort({ key, descending });
  return h(
    "th",
    { ...attributes, "aria-sort": active && (order.descending ? "descending" : "ascending") },
    h("button", { type: "button", "data-key": `sort-${key}`, click }, column.title),
  );
}

/**
 * A click anywhere on a row follows its link, unless it selects text.
 * @param {MouseEvent} event
 */
function followRowLink({ target }) {
  if (!(target instanceof Element) || target.closest("a, button")) return;
  if (getSelection()?.isCollapsed) target.closest("tr")?.querySelector("a")?.click();
}

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Sorting & {marked?: (row: Row) => boolean}} [options]
 */
export function table(label, columns, rows, options = {}) {
  const body = rows.map((row) =>
    h(
      "tr",
      { class: options.marked?.(row) && "marked" },
      columns.map((column) => h("td", columnClass(column), column.cell(row))),
    ),
  );
  const headings = columns.map((column) => heading(column, options));
  return h(
    "div",
    "table-scroll",
    h(
      "table",
      { class: "data", "aria-label": label },
      h("thead", {}, h("tr", {}, headings)),
      h("tbody", { click: followRowLink }, body),
    ),
  );
}

/**
 * Nothing, where one page holds it all.
 * @param {{offset: number, limit: number, total: number}} page
 * @param {(offset: number) => void} onMove
 */
export function pager({ offset, limit, total }, onMove) {
  if (offset === 0 && total <= limit) return null;
  /** @type {(label: string, symbol: "left" | "right", to: number, open: boolean) => Node} */
  const step = (label, symbol, to, open) => {
    // A disabled button would drop the keyboard's focus on the last page.
    const state = { "aria-label": label, "aria-disabled": String(!open), "data-key": label };
    const click = () => open && onMove(to);
    return h("button", { type: "button", class: "button square", ...state, click }, icon(symbol));
  };
  const [first, last] = [offset + 1, offset + limit].map((n) => format.count(Math.min(n, total)));
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    h("span", "muted", `${first}–${last} of ${format.count(total)}`),
    step("Previous page", "left", Math.max(0, offset - limit), offset > 0),
    step("Next page", "right", offset + limit, offset + limit < total),
  );
}
