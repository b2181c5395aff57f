// Throughput against the size of the input, for the results of one machine.
import { groupBy, median } from "../core/collections.js";
import * as format from "../core/format.js";
import { resultAddress } from "../ui/result-cells.js";
import { annotate, axis, colour, figure, logRange, points, segment } from "./chart.js";

/** @typedef {import("../core/types.js").Result} Result */
/** @typedef {import("../core/types.js").CacheLevel} CacheLevel */

/**
 * Bytes a nanosecond.
 * @param {Result} result
 */
const tunedRate = (result) => result.gbps ?? result.bytes / result.time_ns;

/**
 * Each result carries the limit that was timed beside it. Those of about one size share a point.
 * @param {Result[]} results
 */
function limitCurve(results) {
  const measured = results.filter((result) => result.limit_gbps && result.cache === "warm");
  const groups = groupBy(measured, (result) => Math.round(Math.log2(result.bytes)));
  return [...groups.values()]
    .map((group) => {
      const size = median(group.map((result) => result.bytes));
      const y = median(group.map((result) => result.limit_gbps ?? 0));
      return {
        x: Math.log2(size),
        y,
        lines: ["Read limit", `${format.gbps(y)} at ${format.bytes(size)}`],
      };
    })
    .sort((a, b) => a.x - b.x);
}

/**
 * @param {Result} result
 * @param {number} y
 */
function resultPoint(result, y) {
  const lines = [
    format.problem(result),
    `Tuned: ${format.gbps(tunedRate(result))}`,
    `Default: ${format.gbps(result.default_gbps)}`,
    `Read limit: ${format.gbps(result.limit_gbps)}`,
    format.config(result.config),
  ];
  return { x: Math.log2(result.bytes), y, lines, link: resultAddress(result) };
}

/**
 * Marks the size past which the input no longer fits each level. Where labels would collide, only
 * the level is named.
 * @param {Chart} chart
 * @param {CacheLevel[]} caches
 */
function drawCaches(chart, caches) {
  const { left, top, bottom } = chart.chartArea;
  let previous = left;
  for (const cache of caches) {
    const x = chart.scales.x.getPixelForValue(Math.log2(cache.usable_bytes));
    const copies = Math.round(cache.usable_bytes / cache.bytes);
    const size = `${copies > 1 ? `${copies} × ` : ""}${format.bytes(cache.bytes)}`;
    segment(chart, [x, top - 16, x, bottom], { stroke: "other" });
    annotate(
      chart,
      x - previous > 120 ? `${cache.level}: ${size}` : cache.level,
      [x - 5, top - 6],
      "right",
    );
    previous = x;
  }
  if (caches.length > 0 && chart.chartArea.right - previous > 56) {
    annotate(chart, "memory", [previous + 5, top - 6], "left");
  }
}

/**
 * @param {Result[]} results at least one
 * @param {CacheLevel[]} allCaches
 */
export function throughputChart(results, allCaches) {
  const caches = allCaches.filter((cache) => cache.usable_bytes > 0);
  const tuned = results.map((result) => resultPoint(result, tunedRate(result)));
  const timedBoth = results.filter((result) => result.default_gbps);
  const defaults = timedBoth.map((result) => resultPoint(result, result.default_gbps ?? 0));
  const limit = limitCurve(results);

  const sizes = [
    ...tuned.map(({ x }) => x),
    ...caches.map((cache) => Math.log2(cache.usable_bytes)),
  ];
  const [min, max] = [Math.floor(Math.min(...sizes) - 1), Math.ceil(Math.max(...sizes) + 0.5)];
  const powers = Array.from({ length: max - min + 1 }, (_, step) => min + step);
  const ticks = powers.filter((power) => power >= 0 && (powers.length < 10 || power % 2 === 0));
  const radius = results.length > 150 ? 3 : 4;

  /** @param {Chart} chart */
  const underlay = (chart) => {
    drawCaches(chart, caches);
    const { x, y } = chart.scales;
    timedBoth.forEach((result, index) => {
      const across = x.getPixelForValue(defaults[index].x);
      const [from, to] = [defaults[index].y, tunedRate(result)].map((rate) =>
        y.getPixelForValue(rate),
      );
      segment(chart, [across, from, across, to], { stroke: "line-strong" });
    });
  };

  return figure(
    `Throughput against input size for ${format.plural(results.length, "result")}. The table below has the figures.`,
    [
      ["tuned", "dot", "Tuned"],
      defaults.length > 0 && ["default", "diamond", "Default"],
      limit.length > 0 && ["limit", "dashes", "Read limit: a plain read of the same bytes"],
      caches.length > 0 && ["other", "line", "Cache size, over the usable cores"],
    ],
    () => ({
      datasets: [
        points("tuned", "dot", tuned, radius),
        points("default", "diamond", defaults, radius),
        {
          ...points("limit", "dot", limit, 2),
          pointBorderColor: colour("limit"),
          showLine: true,
          borderDash: [6, 4],
        },
      ],
      scales: {
        x: axis("Working set (bytes of input)", (power) => format.bytes(2 ** power), {
          min,
          max,
          ticks,
        }),
        y: axis(
          "Throughput (GB/s)",
          format.plain,
          logRange([...tuned, ...defaults, ...limit].map(({ y }) => y)),
        ),
      },
      underlay,
      headroom: 20,
    }),
  );
}
