// One machine: its topology, its validators and its measured read bandwidth.
import { topology } from "../charts/topology.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { href } from "../core/router.js";
import { hardwareLine, localBadge, machineName } from "../ui/machine-parts.js";
import { card, linkButton, meter, pageHeader, placeholder } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @typedef {import("../core/types.js").Machine} Machine */
/** @typedef {import("../core/types.js").Bandwidth} Bandwidth */

/** @param {Machine} machine */
export function machineTopology({ hardware }) {
  if (hardware?.topology.length) return topology(hardware.topology, hardware.core_kinds);
  const why = hardware
    ? "hwloc could not read it."
    : "This machine is known from a results file, which holds only its validators.";
  return placeholder("chip", "No topology", why);
}

/** @param {Machine} machine */
function validatorTable({ validators }) {
  /** @type {import("../ui/table.js").Column<[string, string]>[]} */
  const columns = [
    { title: "Validator", cell: ([key]) => h("code", {}, key) },
    { title: "Value", wraps: true, cell: ([, value]) => value },
  ];
  return table("Validators", columns, Object.entries(validators));
}

/** @param {Bandwidth[]} rows */
function bandwidthTable(rows) {
  if (rows.length === 0) {
    return placeholder(
      "gauge",
      "Not measured yet",
      "A run measures each level that its problems use.",
    );
  }
  const fastest = Math.max(...rows.map((row) => row.gbps));
  /** @type {import("../ui/table.js").Column<Bandwidth>[]} */
  const columns = [
    { title: "Level", cell: (row) => row.level },
    { title: "Threads", numeric: true, cell: (row) => row.threads },
    { title: "Working set", numeric: true, cell: (row) => format.bytes(row.bytes) },
    {
      title: "Read",
      numeric: true,
      cell: (row) => [format.gbps(row.gbps), meter(row.gbps / fastest)],
    },
  ];
  return table("Read bandwidth", columns, rows);
}

/** @param {import("../core/router.js").Visit} visit with no id, the only machine there is */
export async function machineView({ ids, signal }) {
  const machine = await api.machine(ids[0] ?? "local", signal);
  const { fingerprint, hardware, local, results } = machine;
  return [
    pageHeader(machineName(machine), {
      parent: ids.length > 0 ? ["Machines", "#/machines"] : undefined,
      badges: localBadge(machine),
      summary: hardware && hardwareLine(hardware),
      actions: [
        results > 0 &&
          linkButton(format.plural(results, "result"), href("/", { machine: fingerprint })),
        !local && linkButton("Compare with this machine", href("/compare", { other: fingerprint })),
      ],
    }),
    card({ id: "topology", title: "Topology" }, machineTopology(machine)),
    h(
      "div",
      "columns",
      card(
        {
          id: "validators",
          title: "Validators",
          hint: [
            "A result holds where all of these match. Their fingerprint is ",
            h("code", {}, fingerprint),
            ".",
          ],
        },
        validatorTable(machine),
      ),
      card(
        { title: "Read bandwidth", hint: "A plain read: the most that any reduction could reach." },
        bandwidthTable(machine.bandwidth),
      ),
    ),
  ];
}
