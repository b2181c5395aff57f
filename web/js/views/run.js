// One run, followed live through its event stream.
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { download } from "../core/http.js";
import { actionButton, pagedRegion } from "../ui/async.js";
import { machineLink } from "../ui/machine-parts.js";
import { badge, card, facts, notice, pageHeader, stat } from "../ui/parts.js";
import {
  problemName,
  ratioWithInterval,
  RESULT_COLUMNS,
  resultAddress,
  resultBadges,
} from "../ui/result-cells.js";
import {
  cancelButton,
  describeRun,
  elapsed,
  isActive,
  runProgress,
  stateBadge,
} from "../ui/run-parts.js";
import { table } from "../ui/table.js";

/** @typedef {import("../core/types.js").Run} Run */
/** @typedef {import("../core/types.js").Problem} Problem */
/** @typedef {import("../core/types.js").Result} Result */

const RECONNECT_MS = 1000;
const ORIGINS = {
  daemon: "the daemon’s queue",
  command: "the command line",
  push: "another database",
};

/** @type {import("../ui/table.js").Column<Result>} */
const CHANGE_COLUMN = {
  title: "Over the stored time",
  numeric: true,
  cell: (result) => ratioWithInterval(result.change, result.change_low, result.change_high),
};

/**
 * @param {Run} run
 * @param {Problem} problem
 */
function status(run, { index, state, message, result }) {
  if (state === "pending") {
    if (!isActive(run)) return h("span", "muted", "not run");
    return run.state === "running" && index === run.progress.done
      ? badge("running", "info")
      : h("span", "muted", "waiting");
  }
  return [result ? resultBadges(result) : badge("failed", "bad"), " ", message];
}

/**
 * @param {Run} run
 * @param {Problem[]} problems
 */
function problemTable(run, problems) {
  /** @param {Problem} problem */
  const address = ({ index, state, result }) => {
    if (result) return resultAddress(result);
    return state === "failed" ? `#/runs/${run.id}/problems/${index}` : null;
  };
  const { config, time, speedup, error, share } = RESULT_COLUMNS;
  const ofResult = [config, time, run.kind === "bench" ? CHANGE_COLUMN : speedup, error, share];
  /** @type {import("../ui/table.js").Column<Problem>[]} */
  const columns = [
    { title: "Problem", cell: (problem) => problemName(problem, address(problem)) },
    ...ofResult.map((column) => ({
      ...column,
      cell: (/** @type {Problem} */ { result }) => result && column.cell(result),
    })),
    { title: "Notes", wraps: true, cell: (problem) => status(run, problem) },
  ];
  return table("Problems", columns, problems);
}

/** @param {Run} run */
function header(run) {
  /** @type {(label: string, path: string) => Node} */
  const save = (label, path) =>
    actionButton(label, () => download(path, { run: run.id }), { symbol: "download" });
  const downloads = run.trials > 0 && [
    run.kind === "tune" &&
      run.progress.done > run.progress.failed &&
      save("Results CSV", "v1/results.csv"),
    save("Trials CSV", "v1/trials.csv"),
  ];
  return pageHeader(`Run ${run.id}`, {
    parent: ["Runs", "#/runs"],
    badges: h("span", { id: "run-state" }, stateBadge(run)),
    summary: [
      [describeRun(run), `from ${ORIGINS[run.origin]}`, format.date(run.created_at)].join(" · "),
      " · machine ",
      machineLink(run.machine),
    ],
    actions: isActive(run) ? cancelButton(run) : downloads,
  });
}

/** @param {Run} run */
function outcome(run) {
  const { total, done, failed, regressed } = run.progress;
  return [
    run.message && notice(run.state === "failed" ? "bad" : "info", run.message),
    h(
      "dl",
      "stats",
      stat("Problems done", `${format.count(done - failed)} of ${format.count(total)}`),
      stat("Failed", format.count(failed)),
      run.kind === "bench"
        ? stat("Regressed", format.count(regressed))
        : stat("Trials", format.count(run.trials)),
      stat("Took", elapsed(run)),
    ),
  ];
}

/** @param {import("../core/types.js").Options} options */
function optionFacts(options) {
  return facts([
    [
      "Budget a problem",
      options.budget_seconds ? `${format.plain(options.budget_seconds)} s` : "by its size",
    ],
    ["Tolerance", format.tolerance(options.tolerance)],
    ["Cache", options.cache],
    ["Most threads", options.max_threads || "every usable CPU"],
    ["Chunks", options.chunks.join(", ") || "derived from the machine"],
    ["Threads", options.threads.join(", ") || "derived from the machine"],
    ["Search", options.exhaustive ? "exhaustive" : "a race with early elimination"],
    ["Seed", options.seed],
  ]);
}

/**
 * Reports each change until the run ends. A stream that breaks, as when the daemon restarts, is
 * opened again; the page's banner tells of the outage.
 * @param {Run} run
 * @param {AbortSignal} signal
 * @param {(run: Run) => void} onChange
 */
async function follow(run, signal, onChange) {
  const read = async () => {
    try {
      for await (run of api.runChanges(run, signal)) onChange(run);
    } catch {
      // The daemon caps its streams, and may still answer a plain request.
      run = await api.run(String(run.id), signal);
      onChange(run);
    }
  };
  while (isActive(run) && !signal.aborted) {
    await Promise.allSettled([read(), new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))]);
  }
}

/** @param {import("../core/router.js").Visit} visit */
export async function runView(visit) {
  const { ids, signal } = visit;
  let run = await api.run(ids[0], signal);
  const [top, progress] = [h("div", "region", header(run)), h("div", "region")];
  const showProgress = () =>
    fill(progress, isActive(run) ? h("div", "card", runProgress(run)) : outcome(run));
  const list = pagedRegion(visit, 100, api.problems.bind(null, run.id), (page) =>
    problemTable(run, page.problems),
  );
  showProgress();
  follow(run, signal, (now) => {
    const before = run;
    run = now;
    showProgress();
    if (now.state !== before.state) fill(top, header(now));
    if (now.state !== before.state || now.progress.done !== before.progress.done) list.reload();
  });
  return [
    top,
    progress,
    run.progress.total > 0 && card({ id: "problems", title: "Problems" }, list.element),
    card({ title: "Options" }, optionFacts(run.options)),
  ];
}
