// The active run, the form for a new one, and the runs so far.
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { pagedRegion } from "../ui/async.js";
import { machineLink } from "../ui/machine-parts.js";
import { badge, card, pageHeader, placeholder } from "../ui/parts.js";
import { activeRunCard, describeRun, elapsed, stateBadge } from "../ui/run-parts.js";
import { table } from "../ui/table.js";
import { runForm } from "./run-form.js";

/** @type {import("../ui/table.js").Column<import("../core/types.js").Run>[]} */
const COLUMNS = [
  {
    title: "Run",
    cell: ({ id }) =>
      h("a", { href: `#/runs/${id}`, "data-key": `run-${id}` }, h("strong", {}, `Run ${id}`)),
  },
  {
    title: "State",
    cell: (run) => [
      stateBadge(run),
      run.progress.failed > 0 &&
        run.state !== "failed" &&
        badge(`${run.progress.failed} failed`, "bad"),
      run.progress.regressed > 0 && badge(`${run.progress.regressed} regressed`, "bad"),
    ],
  },
  { title: "Work", wraps: true, cell: describeRun },
  {
    title: "Problems done",
    numeric: true,
    from: "tablet",
    cell: ({ progress }) => `${format.count(progress.done)} of ${format.count(progress.total)}`,
  },
  { title: "Trials", numeric: true, from: "tablet", cell: (run) => format.count(run.trials) },
  { title: "Took", numeric: true, cell: elapsed },
  { title: "Machine", from: "desktop", cell: (run) => machineLink(run.machine) },
  {
    title: "Created",
    numeric: true,
    from: "tablet",
    cell: (run) => h("span", "muted", format.date(run.created_at)),
  },
];

/** @param {import("../core/router.js").Visit} visit */
export async function runsView(visit) {
  const kernels = await api.kernels(visit.signal);
  const list = pagedRegion(visit, 25, api.runs, ({ runs }) =>
    runs.length > 0
      ? table("Runs", COLUMNS, runs)
      : placeholder(
          "play",
          "No runs yet",
          "Runs started here, over HTTP or on the command line are listed here.",
        ),
  );
  addEventListener("runschange", list.reload, { signal: visit.signal });
  return [
    pageHeader("Runs", {
      summary:
        "A run tunes or re-times a list of problems. Runs take turns, so that none disturbs another.",
    }),
    activeRunCard(visit.signal),
    card({ id: "new-run", title: "New run" }, runForm(kernels)),
    card({ id: "runs", title: "All runs" }, list.element),
  ];
}
