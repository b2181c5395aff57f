// Two machines side by side, with what differs marked.
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { currentPlace, remember } from "../core/router.js";
import { pagedRegion, region } from "../ui/async.js";
import { field, select } from "../ui/fields.js";
import { hardwareLine, machineChoices, machineName } from "../ui/machine-parts.js";
import { badge, card, linkButton, pageHeader, placeholder } from "../ui/parts.js";
import { problemName, resultAddress } from "../ui/result-cells.js";
import { table } from "../ui/table.js";
import { machineTopology } from "./machine.js";

/** @typedef {import("../core/types.js").Machine} Machine */
/** @typedef {import("../core/types.js").Pair} Pair */

// The URL's parameters for A and B.
const SIDES = ["machine", "other"];

/**
 * @param {Machine} a
 * @param {Machine} b
 */
function validatorCard(a, b) {
  const keys = Object.keys({ ...a.validators, ...b.validators }).sort();
  // Letter case does not matter in a validator's value.
  const differs = (/** @type {string} */ key) =>
    a.validators[key]?.toLowerCase() !== b.validators[key]?.toLowerCase();
  /** @type {import("../ui/table.js").Column<string>[]} */
  const columns = [
    {
      title: "Validator",
      cell: (key) => [
        h("code", {}, key),
        h("span", "flags", differs(key) && badge("differs", "warn")),
      ],
    },
    { title: "A", wraps: true, cell: (key) => a.validators[key] ?? format.MISSING },
    { title: "B", wraps: true, cell: (key) => b.validators[key] ?? format.MISSING },
  ];
  const hint = `${keys.filter(differs).length} of ${keys.length} differ.`;
  return card(
    { id: "validators", title: "Validators", hint },
    table("Validators", columns, keys, { marked: differs }),
  );
}

/**
 * A config with the parts that differ from another's marked.
 * @param {import("../core/types.js").Config} config
 * @param {import("../core/types.js").Config} other
 */
function markedConfig(config, other) {
  const others = format.configParts(other);
  return format
    .configParts(config)
    .map((part, index) => [
      index > 0 && " · ",
      part === others[index] ? part : h("mark", {}, part),
    ]);
}

/** @param {Pair} pair */
function faster({ result, other }) {
  const ratio = other.time_ns / result.time_ns;
  const factor = format.ratio(Math.max(ratio, 1 / ratio));
  return factor === format.ratio(1)
    ? h("span", "muted", "neither")
    : `${ratio > 1 ? "A" : "B"} by ${factor}`;
}

/** @type {import("../ui/table.js").Column<Pair>[]} */
const PAIR_COLUMNS = [
  {
    title: "Problem",
    cell: (pair) => [
      problemName(pair.result, resultAddress(pair.result)),
      h("span", "flags", !pair.same_config && badge("config differs", "warn")),
    ],
  },
  {
    title: "Config on A",
    from: "tablet",
    cell: (pair) => markedConfig(pair.result.config, pair.other.config),
  },
  {
    title: "Config on B",
    from: "tablet",
    cell: (pair) => markedConfig(pair.other.config, pair.result.config),
  },
  { title: "Time on A", numeric: true, cell: (pair) => format.time(pair.result.time_ns) },
  {
    title: "Time on B",
    numeric: true,
    cell: ({ other }) => h("a", { href: resultAddress(other) }, format.time(other.time_ns)),
  },
  { title: "Faster", numeric: true, cell: faster },
];

/**
 * @param {string[]} fingerprints
 * @param {import("../core/router.js").Visit} visit
 */
async function comparison(fingerprints, visit) {
  const [a, b] = await Promise.all(fingerprints.map((name) => api.machine(name, visit.signal)));
  /** @type {typeof api.compare} */
  const fetchPairs = (page, signal) =>
    api.compare({ ...page, machine: a.fingerprint, other: b.fingerprint }, signal);
  const pairs = pagedRegion(visit, 50, fetchPairs, ({ problems }) =>
    problems.length > 0
      ? table("Shared problems", PAIR_COLUMNS, problems)
      : placeholder(
          "search",
          "No problem in common",
          "Tune the same shapes on both to compare them.",
        ),
  );
  const topologies = [a, b].map((machine, side) =>
    card(
      {
        title: `${"AB"[side]}: ${machineName(machine)}`,
        hint: machine.hardware && hardwareLine(machine.hardware),
      },
      machineTopology(machine),
    ),
  );
  return [
    validatorCard(a, b),
    card(
      { id: "pairs", title: "Results", hint: "The problems that both have a result for." },
      pairs.element,
    ),
    h("div", "columns", topologies),
  ];
}

/** @param {import("../core/router.js").Visit} visit */
export async function compareView(visit) {
  const header = pageHeader("Compare two machines", { parent: ["Machines", "#/machines"] });
  const machines = await api.machines(visit.signal);
  if (machines.length < 2) {
    const advice = "Import another machine’s results file, or push its results to this daemon.";
    return [
      header,
      h(
        "div",
        "card",
        placeholder(
          "chip",
          "Only this machine is known",
          advice,
          linkButton("Import a file", "#/data", "upload"),
        ),
      ),
    ];
  }
  /** @param {URLSearchParams} query */
  const chosen = (query) =>
    SIDES.map((name, side) => query.get(name) ?? machines[side].fingerprint);
  const [first, second] = chosen(visit.query).map((fingerprint, side) =>
    select(SIDES[side], machineChoices(machines), fingerprint),
  );
  const body = region(visit.signal, 320, (signal) => {
    const { query } = currentPlace();
    return comparison(chosen(query), { ...visit, query, signal });
  });
  const change = () => {
    remember({ machine: first.value, other: second.value });
    body.reload();
  };
  return [
    header,
    h("div", { class: "columns", change }, field("Machine A", first), field("Machine B", second)),
    body.element,
  ];
}
