// Every machine that the database knows.
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { href } from "../core/router.js";
import { localBadge, machineName } from "../ui/machine-parts.js";
import { card, linkButton, pageHeader } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { machineView } from "./machine.js";

/** @type {import("../ui/table.js").Column<import("../core/types.js").MachineSummary>[]} */
const COLUMNS = [
  {
    title: "Machine",
    wraps: true,
    cell: (machine) => [
      h("a", { href: `#/machines/${machine.fingerprint}` }, h("strong", {}, machineName(machine))),
      " ",
      localBadge(machine),
    ],
  },
  { title: "Fingerprint", from: "desktop", cell: ({ fingerprint }) => h("code", {}, fingerprint) },
  {
    title: "ISA",
    from: "tablet",
    wraps: true,
    cell: ({ validators }) => validators.ISA ?? format.MISSING,
  },
  {
    title: "Differs from this machine in",
    from: "tablet",
    wraps: true,
    cell: ({ differences }) => h("span", "muted", differences.map(({ key }) => key).join(", ")),
  },
  { title: "Results", numeric: true, cell: ({ results }) => format.count(results) },
  {
    title: "Side by side",
    numeric: true,
    cell: ({ local, fingerprint }) =>
      !local && h("a", { href: href("/compare", { other: fingerprint }) }, "Compare"),
  },
];

/**
 * A list of one would only be in the way.
 * @param {import("../core/router.js").Visit} visit
 */
export async function machinesView(visit) {
  const machines = await api.machines(visit.signal);
  if (machines.length === 1) return machineView({ ...visit, ids: [] });
  return [
    pageHeader("Machines", {
      summary: "A machine is one set of validators, so identical hosts share their results.",
      actions: linkButton("Compare two", "#/compare"),
    }),
    card(
      { id: "machines", title: format.plural(machines.length, "machine") },
      table("Machines", COLUMNS, machines),
    ),
  ];
}
