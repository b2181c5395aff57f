// One problem: which config won, and the evidence.
import { errorChart, originOf, samplesChart } from "../charts/evidence.js";
import { heatMap } from "../charts/heatmap.js";
import * as api from "../core/api.js";
import { groupBy } from "../core/collections.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { ApiError, NOT_FOUND } from "../core/http.js";
import { actionButton, region } from "../ui/async.js";
import { differencesLink, machineLink } from "../ui/machine-parts.js";
import { badge, card, notice, pageHeader, placeholder, stat } from "../ui/parts.js";
import { keptDefault, resultBadges } from "../ui/result-cells.js";
import { startAndOpenRun } from "../ui/run-parts.js";
import { trialList } from "../ui/trials.js";
import { historyCard } from "./history.js";
import { usageCard } from "./usage.js";

/** @typedef {import("../core/types.js").Result} Result */
/** @typedef {import("../core/types.js").Trial} Trial */
/** @typedef {import("../core/router.js").Visit} Visit */

/**
 * @param {number | null} low
 * @param {number | null} high
 * @param {typeof format.timeInterval} show
 */
const interval = (low, high, show) => low !== null && `95% interval ${show(low, high)}`;

/** @param {Result} result */
function gainStat(result) {
  if (result.kind === "bench") {
    return (
      result.change !== null &&
      stat(
        "Now over stored",
        format.ratio(result.change),
        interval(result.change_low, result.change_high, format.factorInterval),
      )
    );
  }
  if (keptDefault(result)) return stat("Speed-up", "None", "The default stays");
  return (
    result.speedup !== null &&
    stat(
      "Speed-up",
      format.ratio(result.speedup),
      interval(result.speedup_low, result.speedup_high, format.factorInterval),
    )
  );
}

/** @param {Result} result */
function headline(result) {
  const { chunk, threads, variant } = result.config;
  const limit =
    result.share !== null &&
    `${format.percent(result.share)} of the ${result.level ?? ""} read limit`;
  return h(
    "dl",
    "stats",
    stat("Config", `chunk ${chunk}`, `${format.plural(threads, "thread")} · ${variant}`),
    stat(
      "Time a call",
      format.time(result.time_ns),
      interval(result.time_low_ns, result.time_high_ns, format.timeInterval),
    ),
    gainStat(result),
    result.error !== null &&
      stat(
        "Error",
        format.epsilons(result.error),
        `The tolerance is ${format.tolerance(result.tolerance)}`,
      ),
    result.gbps !== null && stat("Throughput", format.gbps(result.gbps), limit),
  );
}

/**
 * @param {Result} result
 * @param {Trial[]} trials
 */
function againstDefault(result, trials) {
  const fallback = trials.find((trial) => trial.is_default);
  if (!fallback) return "";
  if (keptDefault(result)) return "No accurate config proved faster than the default, so it stays.";
  const name = `default (${format.config(fallback.config)})`;
  if (fallback.verdict === "inaccurate") return `The ${name} could miss the tolerance.`;
  if (fallback.verdict === "failed") return `The ${name} failed.`;
  const [won, lost] = [result.time_ns, result.default_time_ns].map(format.time);
  return `On fresh samples the winner took ${won} and the ${name} took ${lost}.`;
}

/**
 * The outcome of the race in a few sentences.
 * @param {Result} result
 * @param {Trial[]} trials
 */
function explanation(result, trials) {
  const byVerdict = groupBy(trials, (trial) => trial.verdict);
  /** @type {[Trial["verdict"], string][]} */
  const fates = [
    ["slower", "proved slower"],
    ["tied", "tied (fewer threads, then the lower error, break a tie)"],
    ["inaccurate", "could miss the tolerance"],
    ["failed", "failed"],
    ["skipped", "went untimed"],
  ];
  const tally = fates.flatMap(([verdict, fate]) => {
    const amount = byVerdict.get(verdict)?.length;
    return amount ? `${amount} ${fate}` : [];
  });
  const others = format.plural(trials.length - 1, "other config");
  const race =
    tally.length > 0 && ` Of the ${others}, ${new Intl.ListFormat("en-GB").format(tally)}.`;
  return [againstDefault(result, trials), race];
}

/**
 * @param {Trial[]} trials
 * @param {number} tolerance
 * @param {string} title
 * @param {import("../core/dom.js").Child} [summary]
 */
function evidence(trials, tolerance, title, summary) {
  const [errors, samples] = [errorChart(trials, tolerance), samplesChart(trials)];
  return [
    card(
      { id: "heat-map", title },
      summary && h("p", "summary", summary),
      heatMap(trials),
      trialList(trials),
    ),
    h(
      "div",
      "columns",
      errors &&
        card(
          {
            id: "errors",
            title: "Error against time",
            hint: "The worst error on hard data. A config must be sure to stay under the line.",
          },
          errors,
        ),
      samples &&
        card(
          {
            id: "samples",
            title: "Samples",
            hint: "Timed afresh after the race, so that a lucky start counts for nothing.",
          },
          samples,
        ),
    ),
  ];
}

/**
 * @param {Result} result
 * @param {AbortSignal} signal
 */
async function trialCards(result, signal) {
  const trials =
    result.run === null || result.problem === null
      ? []
      : await api.trials(result.run, result.problem, signal);
  if (trials.length === 0) {
    const why =
      result.kind === "import"
        ? "A results file holds the config and its time, but not the evidence."
        : "They may have been pruned.";
    return h("div", "card", placeholder("search", "No trials are stored for this result", why));
  }
  if (result.kind === "bench") {
    return card({ id: "samples", title: "Samples" }, samplesChart(trials), trialList(trials));
  }
  return evidence(trials, result.tolerance, "Why this config won", explanation(result, trials));
}

/**
 * @param {Result} result
 * @param {AbortSignal} signal
 */
async function staleNotice(result, signal) {
  const machine = await api.machine(result.machine, signal);
  const why = machine.local
    ? "its plug-in has changed or is not loaded"
    : ["its machine differs in ", differencesLink(machine)];
  return notice("warn", h("p", {}, "This result is not used here: ", why, "."));
}

/** @param {Result} result */
function rerunButtons({ op, dtype, shape, tolerance, cache, max_threads: cap, stale }) {
  const request = { problems: [{ op, dtype, shape }], tolerance, cache, max_threads: cap };
  return [
    !stale &&
      actionButton("Re-time", () => startAndOpenRun({ ...request, kind: "bench" }), {
        symbol: "gauge",
      }),
    actionButton(stale ? "Tune here" : "Retune", () => startAndOpenRun(request), {
      symbol: "play",
    }),
  ];
}

/** @param {Visit} visit */
export async function resultView({ ids: [id], signal }) {
  const [result, kernels] = await Promise.all([api.result(id, signal), api.kernels(signal)]);
  const origin =
    result.run === null
      ? originOf(result)
      : h("a", { href: `#/runs/${result.run}` }, originOf(result));
  const replaced = !result.current && result.kind !== "bench";
  return [
    pageHeader(format.problem(result), {
      parent: ["Overview", "#/"],
      badges: [
        resultBadges(result, kernels.defaults),
        replaced &&
          badge(
            "not served",
            "neutral",
            "Another result is served for this problem: see the history",
          ),
      ],
      summary: [
        `${format.bytes(result.bytes)} of input · `,
        origin,
        ` · ${format.date(result.created_at)} · machine `,
        machineLink(result.machine),
      ],
      actions: rerunButtons(result),
    }),
    result.stale && region(signal, 0, (loading) => staleNotice(result, loading)).element,
    headline(result),
    region(signal, 560, (loading) => trialCards(result, loading)).element,
    h(
      "div",
      "columns",
      region(signal, 160, (loading) => historyCard(result, loading)).element,
      usageCard(result, kernels),
    ),
  ];
}

/**
 * A problem of a run, which has trials to show even if it found no result.
 * @param {Visit} visit
 */
export async function runProblemView(visit) {
  const { ids, signal } = visit;
  const run = await api.run(ids[0], signal);
  const [problem] = (await api.problems(run.id, { offset: ids[1], limit: 1 }, signal)).problems;
  if (!problem) throw new ApiError(NOT_FOUND, `Run ${run.id} has no such problem.`);
  if (problem.result) return resultView({ ...visit, ids: [String(problem.result.id)] });
  const trials = await api.trials(run.id, problem.index, signal);
  const failed = problem.state === "failed";
  return [
    pageHeader(format.problem(problem), {
      parent: [`Run ${run.id}`, `#/runs/${run.id}`],
      badges: badge(problem.state, failed ? "bad" : "neutral"),
    }),
    notice(failed ? "bad" : "warn", problem.message ?? "This problem has not been tuned."),
    trials.length > 0 && evidence(trials, run.options.tolerance, "What was tried"),
  ];
}
