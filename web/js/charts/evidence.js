// The charts behind one result: error against time, the samples, and the history.
import { median } from "../core/collections.js";
import * as format from "../core/format.js";
import { resultAddress } from "../ui/result-cells.js";
import { annotate, axis, figure, logRange, points, segment } from "./chart.js";

/** @typedef {import("../core/types.js").Trial} Trial */
/** @typedef {import("../core/types.js").Result} Result */

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * A config that fails on accuracy is not timed, so it stands in a strip right of the time axis. An
 * error of 0, which a logarithmic axis cannot hold, stands on the axis's floor.
 * @param {Trial[]} trials
 * @param {number} tolerance
 */
export function errorChart(trials, tolerance) {
  const checked = trials.filter(
    ({ error, time_ns: ns, verdict }) => error !== null && (ns || verdict === "inaccurate"),
  );
  if (checked.length === 0) return null;
  const errors = checked.map((trial) => trial.error ?? 0);
  const hasExact = errors.includes(0);
  const positive = [tolerance * 1.3, tolerance / 4, ...errors.filter((error) => error > 0)];
  const errorRange = logRange(hasExact ? [...positive, Math.min(...positive) / 2] : positive);
  const times = checked.flatMap((trial) => trial.time_ns || []);
  const timeRange =
    times.length > 0 ? logRange(times) : { min: 1, max: 2, logarithmic: true, ticks: [] };
  const hasStrip = times.length < checked.length;
  const strip = timeRange.max * (timeRange.max / timeRange.min) ** 0.1;

  /** @param {(trial: Trial) => boolean} belongs */
  const series = (belongs) =>
    checked
      .filter(belongs)
      .map((trial) => ({
        x: trial.time_ns || strip,
        y: trial.error || errorRange.min,
        lines: [
          format.config(trial.config),
          `${format.time(trial.time_ns)} · error ${format.epsilons(trial.error)}`,
          trial.reason,
        ],
      }));
  const winner = series((trial) => trial.verdict === "winner");
  const fallback = series((trial) => trial.is_default);
  const rejected = series((trial) => trial.verdict === "inaccurate");
  const others = series(
    ({ verdict, is_default: isDefault }) =>
      !isDefault && verdict !== "winner" && verdict !== "inaccurate",
  );

  /** @param {Chart} chart */
  const underlay = (chart) => {
    const { left, right, top, bottom } = chart.chartArea;
    const y = chart.scales.y.getPixelForValue(tolerance);
    segment(chart, [left, y, right, y], { stroke: "limit", width: 1.5, dashed: true });
    annotate(chart, `tolerance ${format.tolerance(tolerance)}`, [left + 6, y - 6], "left");
    if (!hasStrip) return;
    const x = chart.scales.x.getPixelForValue(timeRange.max);
    segment(chart, [x, top, x, bottom], { stroke: "line-strong" });
    annotate(chart, "untimed", [(x + right) / 2, bottom - 6], "center");
  };
  const errorLabel = (/** @type {number} */ error) =>
    hasExact && error === errorRange.min ? "0" : format.plain(error);

  return figure(
    "Error against time for each config. The table of trials has the figures.",
    [
      winner.length > 0 && ["tuned", "dot", "Winner"],
      fallback.length > 0 && ["default", "diamond", "Default"],
      others.length > 0 && ["other", "dot", "Other configs"],
      rejected.length > 0 && ["rejected", "cross", "Rejected"],
    ],
    () => ({
      datasets: [
        points("tuned", "dot", winner, 6),
        points("default", "diamond", fallback, 8),
        points("rejected", "cross", rejected),
        points("other", "dot", others),
      ],
      scales: {
        x: axis("Time a call", format.timeTick, {
          ...timeRange,
          max: hasStrip ? strip ** 2 / timeRange.max : timeRange.max,
        }),
        y: axis("Error (machine epsilons, ε)", errorLabel, errorRange),
      },
      underlay,
    }),
  );
}

/**
 * One strip of samples for the winner and one for the default, each with its median.
 * @param {Trial[]} trials
 */
export function samplesChart(trials) {
  const strips = trials
    .filter(
      (trial) => (trial.verdict === "winner" || trial.is_default) && trial.samples_ns.length > 0,
    )
    .sort((a, b) => Number(b.is_default) - Number(a.is_default));
  if (strips.length === 0) return null;
  const names = strips.map((trial) => (trial.verdict === "winner" ? "Winner" : "Default"));
  /** @type {["tuned" | "default", "dot" | "diamond", string][]} */
  const looks = strips.map((trial, row) => {
    const label = `${names[row]}, ${format.plural(trial.samples_ns.length, "sample")}`;
    return trial.verdict === "winner" ? ["tuned", "dot", label] : ["default", "diamond", label];
  });
  const samples = strips.map((trial, row) =>
    trial.samples_ns.map((x, index) => ({
      x,
      y: row + (((index * GOLDEN_RATIO) % 1) - 0.5) * 0.44,
      lines: [`${names[row]}, sample ${index + 1}`, format.time(x)],
    })),
  );

  /** @param {Chart} chart */
  const underlay = (chart) =>
    strips.forEach((trial, row) => {
      const middle = trial.time_ns ?? median(trial.samples_ns);
      const x = chart.scales.x.getPixelForValue(middle);
      const [top, bottom] = [row + 0.32, row - 0.32].map((y) => chart.scales.y.getPixelForValue(y));
      segment(chart, [x, top, x, bottom], { stroke: "limit", width: 2 });
      const { left, right } = chart.chartArea;
      annotate(
        chart,
        format.time(middle),
        [Math.max(left + 28, Math.min(x, right - 28)), top - 5],
        "center",
      );
    });

  // One disturbed sample can be many times the rest, and would squash a linear axis.
  const times = strips.flatMap((trial) => trial.samples_ns).filter((ns) => ns > 0);
  const timeRange = Math.max(...times) > 3 * Math.min(...times) ? logRange(times) : {};
  const rows = { min: -0.5, max: strips.length - 0.5, ticks: strips.map((_, row) => row) };
  return figure(
    `Timing samples. ${strips.map((trial, row) => `${names[row]}: ${format.time(trial.time_ns)}.`).join(" ")}`,
    [...[...looks].reverse(), ["limit", "line", "Median"]],
    () => ({
      datasets: looks.map(([series, mark], row) => points(series, mark, samples[row], 3.5)),
      scales: {
        x: axis("Time a call", format.timeTick, timeRange),
        y: axis("", (row) => names[row], rows),
      },
      underlay,
    }),
  );
}

/** @param {Result} result */
export function originOf({ kind, run }) {
  if (run === null) return kind === "import" ? "Import" : "Earlier run";
  return `Run ${run}`;
}

/** @param {Result[]} history oldest first */
export function historyChart(history) {
  /** @type {(result: Result, x: number, y: number | null) => import("./chart.js").Point[]} */
  const point = (result, x, y) => {
    const lines = [`${originOf(result)}, ${format.date(result.created_at)}`, format.time(y)];
    return y === null ? [] : [{ x, y, lines, link: resultAddress(result) }];
  };
  const tuned = history.flatMap((result, x) => point(result, x, result.time_ns));
  const defaults = history.flatMap((result, x) => point(result, x, result.default_time_ns));

  /** @param {Chart} chart */
  const underlay = (chart) =>
    history.forEach(({ time_low_ns: low, time_high_ns: high }, index) => {
      if (low === null || high === null) return;
      const x = chart.scales.x.getPixelForValue(index);
      const [from, to] = [low, high].map((ns) =>
        Math.max(chart.scales.y.getPixelForValue(ns), chart.chartArea.top),
      );
      segment(chart, [x, from, x, to], { stroke: "tuned", width: 2 });
    });

  const entries = { min: -0.5, max: history.length - 0.5, ticks: history.map((_, x) => x) };
  return figure(
    "Time over the runs. The table beside it has the figures.",
    [
      ["tuned", "dot", "Chosen config"],
      ["tuned", "line", "95% interval"],
      defaults.length > 0 && ["default", "diamond", "Default"],
    ],
    () => ({
      datasets: [
        { ...points("tuned", "dot", tuned), showLine: true },
        { ...points("default", "diamond", defaults), showLine: true },
      ],
      scales: {
        x: axis("Oldest to newest", (x) => originOf(history[x]), entries),
        y: { ...axis("Time a call", format.timeTick, { min: 0 }), grace: "8%" },
      },
      underlay,
    }),
  );
}
