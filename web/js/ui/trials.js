import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { badge } from "./parts.js";
import { table } from "./table.js";

/** @typedef {import("../core/types.js").Trial} Trial */

/** @type {Record<Trial["verdict"], import("./parts.js").Tone>} best first */
const VERDICT_TONES = {
  winner: "good",
  tied: "info",
  slower: "neutral",
  inaccurate: "bad",
  failed: "bad",
  skipped: "neutral",
};

/** @param {Trial} trial */
export function verdictBadges({ verdict, is_default: isDefault }) {
  return [badge(verdict, VERDICT_TONES[verdict]), isDefault && badge("default", "warn")];
}

/** @type {import("./table.js").Column<Trial>[]} */
const COLUMNS = [
  { title: "Config", cell: (trial) => format.config(trial.config) },
  { title: "Time", numeric: true, cell: (trial) => format.time(trial.time_ns) },
  { title: "Error", numeric: true, cell: (trial) => format.epsilons(trial.error) },
  { title: "Samples", numeric: true, from: "tablet", cell: (trial) => trial.samples_ns.length },
  { title: "Verdict", cell: verdictBadges },
  { title: "Why", wraps: true, from: "tablet", cell: (trial) => trial.reason },
];

/**
 * Every trial, best first, folded away.
 * @param {Trial[]} trials
 */
export function trialList(trials) {
  const rank = (/** @type {Trial} */ trial) => Object.keys(VERDICT_TONES).indexOf(trial.verdict);
  const sorted = [...trials].sort(
    (a, b) => rank(a) - rank(b) || (a.time_ns ?? 0) - (b.time_ns ?? 0),
  );
  return h(
    "details",
    {},
    h("summary", {}, `${format.plural(trials.length, "trial")} as a table`),
    table("Trials", COLUMNS, sorted),
  );
}
