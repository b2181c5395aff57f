// Throughput against the size of the input, for the results of one machine.
import { groupBy, median } from "../core/collections.js";
import * as format from "../core/format.js";
import { keptDefault, resultAddress } from "../ui/result-cells.js";
import { annotate, axis, colour, figure, logRange, points, segment } from "./chart.js";

/** @typedef {import("../core/types.js").Result} Result */
/** @typedef {import("../core/types.js").CacheLevel} CacheLevel */

// In powers of two: between neighbours, and over a whole group.
const SPREAD = { step: 0.14, most: 0.9 };
const MOST_NAMED = 40;
const HALF_LETTER_WIDTH = 3.3;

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
 * Where each result stands on the size axis, in powers of two. Results of one size are spread a
 * little, in the order of their names, so that none hides another.
 * @param {Result[]} results
 */
function positions(results) {
  const byName = [...results].sort((a, b) => format.problem(a).localeCompare(format.problem(b)));
  return [...groupBy(byName, (result) => result.bytes)].flatMap(([bytes, group]) => {
    const step = Math.min(SPREAD.step, SPREAD.most / group.length);
    const first = Math.log2(bytes) - (step * (group.length - 1)) / 2;
    return group.map((result, index) => ({ result, x: first + step * index }));
  });
}

/**
 * @param {{result: Result, x: number}} position
 * @param {number} y
 */
function resultPoint({ result, x }, y) {
  const lines = [
    format.problem(result),
    `Input: ${format.bytes(result.bytes)}`,
    `Tuned: ${format.gbps(tunedRate(result))}`,
    `Default: ${format.gbps(result.default_gbps)}`,
    `Read limit: ${format.gbps(result.limit_gbps)}`,
    format.config(result.config),
  ];
  return { x, y, lines, link: resultAddress(result) };
}

/**
 * Shades the sizes that fit each level of cache, darkest for L1. A narrow band is named without
 * its size.
 * @param {Chart} chart
 * @param {CacheLevel[]} caches
 */
function drawCaches(chart, caches) {
  const {
    ctx,
    chartArea: { left, right, top, bottom },
  } = chart;
  let start = left;
  for (const cache of caches) {
    const end = chart.scales.x.getPixelForValue(Math.log2(cache.usable_bytes));
    ctx.fillStyle = colour("band");
    ctx.fillRect(left, top, end - left, bottom - top);
    segment(chart, [end, top, end, bottom], { stroke: "line-strong" });
    const copies = Math.round(cache.usable_bytes / cache.bytes);
    const size = `${copies > 1 ? `${copies} × ` : ""}${format.bytes(cache.bytes)}`;
    const label = end - start > 110 ? `${cache.level} · ${size}` : cache.level;
    if (end - start > 16) annotate(chart, label, [(start + end) / 2, top - 7], "center");
    start = Math.max(start, end);
  }
  if (caches.length > 0 && right - start > 44) {
    annotate(chart, "memory", [(start + right) / 2, top - 7], "center");
  }
}

/**
 * Names each point's op, on the first side where the word covers nothing. A point in a crowd
 * goes without.
 * @param {Chart} chart
 * @param {{x: number, y: number}[]} marks every point; the first have the names
 * @param {string[]} names
 */
function drawNames(chart, marks, names) {
  const { left, right, top, bottom } = chart.chartArea;
  const taken = marks.map(({ x, y }) => ({
    x: chart.scales.x.getPixelForValue(x),
    y: chart.scales.y.getPixelForValue(y),
    reach: 5,
  }));
  names.forEach((name, index) => {
    const { x, y } = taken[index];
    const reach = name.length * HALF_LETTER_WIDTH;
    const sides = [
      [reach + 9, 0],
      [-reach - 9, 0],
      [0, -13],
      [0, 13],
    ];
    const free = sides
      .map(([across, down]) => ({ x: x + across, y: y + down, reach }))
      .filter(
        (box) => box.x - reach > left && box.x + reach < right && box.y > top && box.y < bottom - 6,
      )
      .find((box) =>
        taken.every(
          (other) =>
            Math.abs(other.x - box.x) > other.reach + reach || Math.abs(other.y - box.y) > 11,
        ),
      );
    if (!free) return;
    taken.push(free);
    annotate(chart, name, [free.x, free.y + 4], "center");
  });
}

/**
 * @param {Result[]} results at least one
 * @param {CacheLevel[]} allCaches
 */
export function throughputChart(results, allCaches) {
  const caches = allCaches.filter((cache) => cache.usable_bytes > 0);
  const placed = positions(results);
  const tuned = placed.map((at) => resultPoint(at, tunedRate(at.result)));
  const timedBoth = placed.filter(({ result }) => result.default_gbps && !keptDefault(result));
  const defaults = timedBoth.map((at) => resultPoint(at, at.result.default_gbps ?? 0));
  const limit = limitCurve(results);

  const sizes = [
    ...tuned.map(({ x }) => x),
    ...caches.map((cache) => Math.log2(cache.usable_bytes)),
  ];
  const [min, max] = [Math.floor(Math.min(...sizes) - 1), Math.ceil(Math.max(...sizes) + 0.5)];
  const powers = Array.from({ length: max - min + 1 }, (_, step) => min + step);
  const ticks = powers.filter((power) => power >= 0 && (powers.length < 10 || power % 2 === 0));
  const radius = results.length > 150 ? 3 : 5;

  /** @param {Chart} chart */
  const underlay = (chart) => {
    drawCaches(chart, caches);
    if (results.length <= MOST_NAMED) {
      drawNames(
        chart,
        [...tuned, ...defaults, ...limit],
        placed.map(({ result }) => result.op),
      );
    }
    const { x, y } = chart.scales;
    timedBoth.forEach(({ result }, index) => {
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
      defaults.length > 0 && ["default", "diamond", "Default, where it lost"],
      limit.length > 0 && ["limit", "dashes", "Read limit: a plain read of the same bytes"],
      caches.length > 0 && ["other", "band", "Fits the caches of the usable cores"],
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
          gridless: true,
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
