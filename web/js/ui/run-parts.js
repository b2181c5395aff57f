// Starting, showing and cancelling a run, wherever that is offered.
import { activity, checkActivity } from "../core/activity.js";
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { navigate } from "../core/router.js";
import { actionButton } from "./async.js";
import { badge, card, linkButton } from "./parts.js";
import { withToken } from "./token-dialog.js";

/** @typedef {import("../core/types.js").Run} Run */

/** @type {Record<Run["state"], import("./parts.js").Tone>} */
const STATE_TONES = {
  queued: "neutral",
  running: "info",
  done: "good",
  failed: "bad",
  cancelled: "neutral",
};

/** @type {Record<string, string>} */
const PHASES = {
  waiting: "Waiting for another tuner before",
  bandwidth: "Measuring the read limit for",
  accuracy: "Checking the accuracy of",
  search: "Racing configs for",
  confirm: "Confirming the timing of",
};

/** @param {Run} run */
export const stateBadge = ({ state }) => badge(state, STATE_TONES[state]);

/** @param {Run} run */
export const isActive = ({ state }) => state === "queued" || state === "running";

/** @param {Run} run */
export function describeRun({ kind, suite, shard, progress }) {
  const work = suite ? `the ${suite} suite` : format.plural(progress.total, "problem");
  return `${kind === "bench" ? "Re-time" : "Tune"} ${work}${shard ? `, shard ${shard}` : ""}`;
}

/** @param {Run} run */
export function elapsed({ started_at: start, finished_at: end }) {
  return format.duration(start && end ? (Date.parse(end) - Date.parse(start)) / 1000 : null);
}

/**
 * @param {object} request
 * @returns {Promise<Run | null>} null if the reader gave no token
 */
export async function startRun(request) {
  const run = await withToken(() => api.createRun(request));
  checkActivity();
  return run;
}

/** @param {object} request */
export async function startAndOpenRun(request) {
  const run = await startRun(request);
  if (run) navigate(`/runs/${run.id}`);
}

/** @param {Run} run */
export function cancelButton({ id }) {
  const cancel = () => withToken(() => api.cancelRun(id)).then(checkActivity);
  return actionButton("Cancel run", cancel, { symbol: "close", kind: "danger" });
}

/** @param {Run} run one that is active */
export function runProgress({ state, progress }) {
  const { total, done, failed, fraction, eta_seconds: eta, phase, current } = progress;
  const doing = current
    ? `${PHASES[phase ?? ""] ?? "Working on"} ${format.problem(current)}`
    : "Running";
  const counts = [
    `${format.count(done)} of ${format.plural(total, "problem")}`,
    failed > 0 && `${format.count(failed)} failed`,
    eta !== null && `about ${format.duration(eta)} ${state === "queued" ? "of work" : "left"}`,
  ];
  const bar = {
    class: "progress",
    role: "progressbar",
    "aria-label": "Progress of the run",
    "aria-valuenow": Math.round(fraction * 100),
    style: { "--fraction": fraction },
  };
  return h(
    "div",
    "run-progress",
    h("div", bar),
    h(
      "div",
      "run-line",
      h("span", {}, state === "queued" ? "Waiting in the queue" : doing),
      h("span", "muted", counts.filter(Boolean).join(" · ")),
    ),
  );
}

/**
 * A live card for the run that the daemon is working on. Empty while there is none.
 * @param {AbortSignal} signal
 */
export function activeRunCard(signal) {
  const element = h("div", "region");
  const progress = h("div");
  let shown = "";
  const update = () => {
    const run = activity.runs.find(({ state }) => state === "running") ?? activity.runs.at(0);
    const waiting = activity.runs.length - 1;
    fill(progress, run && runProgress(run));
    // The buttons stay in place between polls, or a slow click would be lost.
    const identity = `${run?.id} ${waiting}`;
    if (identity === shown) return;
    shown = identity;
    const heading = run && {
      id: "active-run",
      title: `Run ${run.id}`,
      hint: describeRun(run) + (waiting > 0 ? ` · ${format.count(waiting)} more in the queue` : ""),
      actions: [linkButton("Details", `#/runs/${run.id}`), cancelButton(run)],
    };
    fill(element, heading && card(heading, progress));
  };
  update();
  addEventListener("activity", update, { signal });
  return element;
}
