// Chunk by threads, one band for each variant. It is a table of buttons, so that it can be read
// aloud and walked with the arrow keys.
import { ascending, groupBy } from "../core/collections.js";
import { classes, fill, h, whenShown } from "../core/dom.js";
import * as format from "../core/format.js";
import { verdictBadges } from "../ui/trials.js";

/** @typedef {import("../core/types.js").Trial} Trial */

// Viridis from its bright end: even in lightness, so it survives colour blindness and greyscale.
const RAMP = [
  [253, 231, 37],
  [94, 201, 98],
  [33, 145, 140],
  [59, 82, 139],
  [68, 1, 84],
];
// The ramp ends at the slowest config within these bounds: noise should not look dramatic, and one
// very slow config should not flatten the rest.
const SLOW_END = { least: 1.5, most: 4 };

/** @type {Record<string, [rows: number, columns: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {number} position from 0, the fastest, to 1 */
function shade(position) {
  const scaled = Math.max(0, Math.min(position, 1)) * (RAMP.length - 1);
  const stop = Math.min(Math.floor(scaled), RAMP.length - 2);
  const channels = RAMP[stop].map((from, i) =>
    Math.round(from + (RAMP[stop + 1][i] - from) * (scaled - stop)),
  );
  return { "--fill": `rgb(${channels.join()})`, "--ink": position < 0.57 ? "#000" : "#fff" };
}

/** @param {Trial} trial */
const isRejected = ({ verdict }) => verdict === "inaccurate" || verdict === "failed";

/**
 * @param {Trial} trial
 * @param {number | null} relative its time over the winner's
 */
function cellContent(trial, relative) {
  const roles = [trial.verdict === "winner" && "★ winner", trial.is_default && "◆ default"].filter(
    Boolean,
  );
  const caption = roles.length === 2 ? "★ winner ◆" : roles[0];
  const text = {
    inaccurate: trial.error === null ? "✕" : `✕ ${format.epsilons(trial.error)}`,
    failed: "failed",
    skipped: "·",
    tied: `≈ ${format.ratio(relative)}`,
    slower: format.ratio(relative),
    winner: format.ratio(relative),
  }[trial.verdict];
  return [text, caption && h("small", {}, caption)];
}

/** @param {Trial} trial */
function inspection(trial) {
  const figures = [
    trial.time_ns !== null &&
      `${format.time(trial.time_ns)}, the median of ${format.plural(trial.samples_ns.length, "sample")}`,
    trial.error !== null && `error ${format.epsilons(trial.error)}`,
    trial.reason,
  ];
  return [
    h("div", "row", h("strong", {}, format.config(trial.config)), verdictBadges(trial)),
    h("p", "muted", figures.filter(Boolean).join(" · ")),
  ];
}

/**
 * Rows have gaps, so left and right follow the reading order, and up and down go to the nearest
 * config of the next row. Every config can be reached that way.
 * @param {(HTMLElement | null)[][]} grid
 * @param {KeyboardEvent} event
 */
function walk(grid, event) {
  if (!(event.key in ARROWS) || event.altKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const places = grid.flatMap((cells, row) =>
    cells.flatMap((cell, column) => (cell ? { cell, row, column } : [])),
  );
  const at = places.findIndex(({ cell }) => cell === event.target);
  const distance = (/** @type {{column: number}} */ { column }) =>
    Math.abs(column - places[at].column);
  const [nearest] = places
    .filter(({ row }) => row === places[at].row + down)
    .sort((a, b) => distance(a) - distance(b));
  (right ? places[at + right] : nearest)?.cell.focus();
}

/**
 * @param {Trial[]} trials
 * @param {number} slowEnd
 */
function legend(trials, slowEnd) {
  const ramp = `linear-gradient(90deg, ${RAMP.map((stop) => `rgb(${stop.join()})`).join()})`;
  const has = (/** @type {Trial["verdict"]} */ verdict) =>
    trials.some((trial) => trial.verdict === verdict);
  return h(
    "ul",
    "legend",
    has("winner") && [
      h(
        "li",
        {},
        "1×",
        h("span", { class: "ramp", style: { "--ramp": ramp } }),
        `${format.plain(slowEnd)}× the winner’s time, or more`,
      ),
      h("li", {}, "★ winner"),
    ],
    trials.some((trial) => trial.is_default) && h("li", {}, "◆ default"),
    has("tied") && h("li", {}, "≈ not told apart from the winner"),
    has("inaccurate") && h("li", {}, h("span", "cell inaccurate", "✕"), "rejected for accuracy"),
    has("skipped") && h("li", {}, h("span", "cell", "·"), "not timed"),
  );
}

/**
 * The search times a small part of a large grid. This drops the rows and columns that it never
 * reached. A variant that was rejected throughout keeps its rows, to show why.
 * @param {Trial[]} all
 */
function worthShowing(all) {
  /**
   * @param {Trial[]} trials
   * @param {(trial: Trial) => unknown} keyOf
   * @param {(trial: Trial) => boolean} telling
   */
  const keepGroups = (trials, keyOf, telling) => {
    const groups = [...groupBy(trials, keyOf).values()].filter((group) => group.some(telling));
    return groups.length > 0 ? groups.flat() : trials;
  };
  const reached = (/** @type {Trial} */ trial) => trial.verdict !== "skipped" || trial.is_default;
  const ran = (/** @type {Trial} */ trial) =>
    trial.time_ns !== null || trial.verdict === "failed" || trial.is_default;
  const variants = groupBy(
    keepGroups(all, ({ config }) => config.variant, reached),
    ({ config }) => config.variant,
  );
  const rows = [...variants.values()].flatMap((trials) =>
    keepGroups(trials, ({ config }) => config.threads, ran),
  );
  return keepGroups(rows, ({ config }) => config.chunk, reached);
}

/**
 * The variants' trials, the winner's variant first and then the faster ones.
 * @param {Trial[]} trials
 */
function byVariant(trials) {
  const cost = (/** @type {Trial} */ trial) =>
    trial.verdict === "winner" ? 0 : (trial.time_ns ?? Number.MAX_VALUE);
  return groupBy(
    [...trials].sort((a, b) => cost(a) - cost(b)),
    (trial) => trial.config.variant,
  );
}

/** @param {Trial[]} all at least one */
export function heatMap(all) {
  const trials = worthShowing(all);
  const winner = trials.find((trial) => trial.verdict === "winner");
  /** @param {Trial} trial */
  const relativeTime = (trial) =>
    trial.time_ns && winner?.time_ns && !isRejected(trial) ? trial.time_ns / winner.time_ns : null;
  const slowest = Math.max(...trials.map((trial) => relativeTime(trial) ?? 1));
  const slowEnd = Math.min(Math.max(Math.ceil(slowest * 2) / 2, SLOW_END.least), SLOW_END.most);
  const chunks = ascending([...new Set(trials.map((trial) => trial.config.chunk))]);

  const inspector = h("div", { class: "inspector", "aria-live": "polite" });
  /** @type {Map<Trial, HTMLElement>} */
  const cells = new Map();
  /** @param {Trial} chosen */
  const choose = (chosen) => {
    for (const [trial, cell] of cells) {
      cell.setAttribute("aria-pressed", String(trial === chosen));
      cell.tabIndex = trial === chosen ? 0 : -1;
    }
    fill(inspector, inspection(chosen));
  };
  for (const trial of trials) {
    const relative = relativeTime(trial);
    const attributes = {
      type: "button",
      class: classes("cell", trial.verdict, trial.is_default && "is-default"),
      title: `${format.config(trial.config)}\n${trial.reason}`,
      style: relative !== null && shade(Math.log(relative) / Math.log(slowEnd)),
      focus: () => choose(trial),
      click: () => choose(trial),
    };
    cells.set(trial, h("button", attributes, cellContent(trial, relative)));
  }
  choose(winner ?? trials[0]);

  /** @type {(HTMLElement | null)[][]} */
  const grid = [];
  const bands = [...byVariant(trials)].map(([variant, ofVariant]) => {
    const byThreads = [...groupBy(ofVariant, (trial) => trial.config.threads)].sort(
      ([a], [b]) => a - b,
    );
    const rows = byThreads.map(([threads, ofRow]) => {
      const byChunk = new Map(ofRow.map((trial) => [trial.config.chunk, cells.get(trial)]));
      const row = chunks.map((chunk) => byChunk.get(chunk) ?? null);
      grid.push(row);
      return h(
        "tr",
        {},
        h(
          "th",
          { scope: "row" },
          h("strong", {}, variant),
          " ",
          h("span", {}, format.plural(threads, "thread")),
        ),
        row.map((cell) => h("td", {}, cell)),
      );
    });
    return h("tbody", {}, rows);
  });

  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      h("th", { scope: "row" }, "chunk (elements)"),
      chunks.map((chunk) => h("th", { scope: "col" }, format.count(chunk))),
    ),
  );
  const keydown = (/** @type {KeyboardEvent} */ event) => walk(grid, event);
  const map = h(
    "table",
    { class: "heat", "aria-label": "Time by chunk and threads", keydown },
    head,
    bands,
  );
  const scroller = h("div", "heat-scroll", map);
  // On a narrow screen, start with the winner in view.
  whenShown(scroller, () => {
    const cell = winner && cells.get(winner);
    if (cell) {
      scroller.scrollLeft = cell.getBoundingClientRect().right - scroller.clientWidth * 0.85;
    }
  });
  return [h("figure", {}, scroller, legend(trials, slowEnd)), inspector];
}
