// The first page: the machine, the active run, and the results or the way to the first ones.
import { activity } from "../core/activity.js";
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { actionButton, region } from "../ui/async.js";
import { hardwareLine, machineName } from "../ui/machine-parts.js";
import { linkButton, notice, pageHeader, placeholder } from "../ui/parts.js";
import { activeRunCard, startRun } from "../ui/run-parts.js";
import { resultsBrowser } from "./results.js";

/** @typedef {import("../core/types.js").Kernels} Kernels */
/** @typedef {import("../core/types.js").MachineSummary} MachineSummary */
/** @typedef {import("../core/router.js").Visit} Visit */

/**
 * What an empty database shows: one button, and then word that results are on their way.
 * @param {Kernels} kernels
 * @param {AbortSignal} signal
 */
function welcome(kernels, signal) {
  const quick = kernels.suites.find(({ name }) => name === "quick");
  const invitation = placeholder(
    "gauge",
    "Nothing is tuned yet",
    `The quick suite finds the fastest accurate config for ${format.plural(quick?.problems ?? 0, "problem")} sized to this machine’s caches. It takes about ${format.duration(quick?.seconds)}.`,
    actionButton("Run the quick suite", () => startRun({ suite: "quick" }), {
      symbol: "play",
      kind: "primary",
    }),
  );
  const waiting = placeholder(
    "gauge",
    "Tuning",
    "Each result appears here as soon as it is confirmed.",
  );
  const element = h("div", "card");
  let shown = "";
  const update = () => {
    const { runs, newest } = activity;
    const identity = `${runs.length > 0} ${newest?.id} ${newest?.state}`;
    if (identity === shown) return;
    shown = identity;
    const failure =
      newest?.state === "failed" &&
      notice(
        "bad",
        h("a", { href: `#/runs/${newest.id}` }, `Run ${newest.id}`),
        ` failed: ${newest.message}`,
      );
    fill(element, runs.length > 0 ? waiting : [failure, invitation]);
  };
  update();
  addEventListener("activity", update, { signal });
  return element;
}

/** @param {Visit} visit */
export async function overviewView(visit) {
  const { signal } = visit;
  const [local, kernels, known] = await Promise.all([
    api.machine("local", signal),
    api.kernels(signal),
    api.machines(signal),
  ]);
  /** @param {MachineSummary[]} machines */
  const anyResults = (machines) => machines.some(({ results }) => results > 0);

  let machines = known;
  const newRun = linkButton("New run", "#/runs", "plus");
  const body = region(signal, 0, async (loading) => {
    newRun.hidden = !anyResults(machines);
    if (anyResults(machines)) {
      return resultsBrowser({ ...visit, signal: loading }, kernels, machines);
    }
    const check = async () => {
      machines = await api.machines(loading).catch(() => machines);
      if (anyResults(machines)) body.reload();
    };
    addEventListener("runschange", check, { signal: loading });
    return welcome(kernels, loading);
  });

  const summary = [
    h("a", { href: "#/machines/local" }, machineName(local)),
    local.hardware && ` · ${hardwareLine(local.hardware)}`,
  ];

  return [
    pageHeader("Overview", { summary, actions: newRun }),
    activeRunCard(signal),
    body.element,
  ];
}
