// How a result looks in a table, wherever it is listed.
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { badge, meter } from "./parts.js";

/** @typedef {import("../core/types.js").Result} Result */
/** @typedef {import("../core/types.js").Conditions} Conditions */
/** @typedef {import("./table.js").Column<Result>} Column */

/**
 * @param {import("../core/types.js").ProblemName} problem
 * @param {string | null} address
 */
export function problemName({ op, dtype, shape }, address) {
  const words = [h("strong", {}, op), `\u00a0${dtype} ${shape}`];
  if (!address) return h("span", "problem-name", words);
  return h("a", { class: "problem-name", href: address, "data-key": address }, words);
}

/** @param {Result} result */
export function resultAddress(result) {
  return `#/results/${result.id}`;
}

/** @param {Result} result */
export function keptDefault({ config, default_config: fallback }) {
  return fallback !== null && format.config(config) === format.config(fallback);
}

/**
 * @param {number | null} value
 * @param {number | null} low
 * @param {number | null} high
 */
export function ratioWithInterval(value, low, high) {
  const interval = low !== null && h("span", "interval hint", format.factorInterval(low, high));
  return [h("strong", {}, format.ratio(value)), " ", interval];
}

/** @param {Result} result */
function speedup(result) {
  if (result.speedup === null) return format.MISSING;
  if (keptDefault(result)) return h("span", "muted", "default stays");
  return ratioWithInterval(result.speedup, result.speedup_low, result.speedup_high);
}

/**
 * Those of a result's conditions that keep it apart from a plain one.
 * @param {Conditions} conditions
 * @param {Conditions} defaults
 * @returns {Partial<Conditions>}
 */
export function unusualConditions(conditions, defaults) {
  const names = /** @type {const} */ (["tolerance", "cache", "max_threads"]);
  const unusual = names.filter((name) => conditions[name] !== defaults[name]);
  return Object.fromEntries(unusual.map((name) => [name, conditions[name]]));
}

/**
 * @param {Result} result
 * @param {Conditions} [defaults] without them, no condition is shown
 */
export function resultBadges(result, defaults = result) {
  const { tolerance, cache, max_threads: cap } = unusualConditions(result, defaults);
  return [
    result.stale && badge("stale", "warn", "Not valid here: a validator or the plug-in differs"),
    result.noisy && badge("noisy", "warn", "The machine stayed disturbed while this was timed"),
    result.regressed && badge("regressed", "bad", "Slower than stored, or over the tolerance"),
    result.kind === "import" &&
      badge("imported", "neutral", "From a results file, so without evidence"),
    tolerance !== undefined && badge(`tolerance ${format.tolerance(tolerance)}`, "info"),
    cache !== undefined && badge(`${cache} cache`, "info"),
    cap !== undefined && badge(`≤ ${format.plural(cap, "thread")}`, "info"),
  ];
}

/** @type {Record<string, Column>} */
export const RESULT_COLUMNS = {
  problem: {
    title: "Problem",
    sort: "problem",
    cell: (result) => problemName(result, resultAddress(result)),
  },
  size: {
    title: "Input",
    sort: "bytes",
    numeric: true,
    from: "desktop",
    cell: (result) => format.bytes(result.bytes),
  },
  config: {
    title: "Config",
    sort: "chunk",
    from: "tablet",
    cell: (result) => format.config(result.config),
  },
  time: {
    title: "Time",
    sort: "time_ns",
    numeric: true,
    cell: (result) => format.time(result.time_ns),
  },
  speedup: {
    title: "Speed-up",
    sort: "speedup",
    numeric: true,
    hint: "Over the default config, with its 95% interval",
    cell: speedup,
  },
  error: {
    title: "Error",
    sort: "error",
    numeric: true,
    from: "tablet",
    hint: "The worst on hard data, in machine epsilons of the result type",
    cell: (result) => format.epsilons(result.error),
  },
  gbps: {
    title: "Throughput",
    sort: "gbps",
    numeric: true,
    from: "desktop",
    cell: (result) => format.gbps(result.gbps),
  },
  share: {
    title: "Of the limit",
    sort: "share",
    numeric: true,
    from: "tablet",
    hint: "Against a plain read of the same bytes",
    cell: ({ share }) => [format.percent(share), share !== null && meter(share)],
  },
  date: {
    title: "Stored",
    sort: "created_at",
    numeric: true,
    from: "desktop",
    cell: (result) => h("span", "muted", format.date(result.created_at)),
  },
};
