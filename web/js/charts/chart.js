// What the Chart.js figures share: the theme, axes with units, legends and reference lines.
import { h, whenShown } from "../core/dom.js";

/** @typedef {"tuned" | "default" | "rejected" | "other" | "limit"} Series a colour in base.css */
/** @typedef {"dot" | "diamond" | "cross" | "dashes" | "line" | "band"} Mark */
/** @typedef {[Series, Mark, string] | false} LegendEntry */
/** @typedef {{x: number, y: number, lines?: string[], link?: string}} Point lines: its tooltip */

const POINT_STYLES = { dot: "circle", diamond: "rectRot", cross: "crossRot" };

/** @param {string} name of a custom property in base.css */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @template {Point} Datum
 * @param {Series} series
 * @param {keyof typeof POINT_STYLES} mark
 * @param {Datum[]} data
 * @param {number} [radius]
 */
export function points(series, mark, data, radius = 4) {
  const size = mark === "dot" ? radius : radius + 1;
  return {
    data,
    pointStyle: POINT_STYLES[mark],
    pointRadius: size,
    pointHoverRadius: size + 2,
    pointHitRadius: 6,
    pointBorderWidth: mark === "cross" ? 2 : 1,
    pointBorderColor: colour(mark === "cross" ? series : "surface"),
    pointHoverBorderWidth: 2,
    backgroundColor: colour(series),
    borderColor: colour(series),
    borderWidth: 1.5,
    clip: false,
  };
}

/**
 * @param {string} title
 * @param {(value: number) => string} label
 * @param {{min?: number, max?: number, ticks?: number[], logarithmic?: boolean,
 *   gridless?: boolean}} range
 */
export function axis(title, label, { min, max, ticks, logarithmic, gridless } = {}) {
  return {
    type: logarithmic ? "logarithmic" : "linear",
    min,
    max,
    title: { display: title !== "", text: title, color: colour("muted") },
    grid: {
      color: colour("line"),
      borderColor: colour("line-strong"),
      tickLength: 5,
      drawOnChartArea: !gridless,
    },
    ticks: {
      callback: label,
      color: colour("muted"),
      maxRotation: 0,
      autoSkipPadding: 8,
      maxTicksLimit: ticks ? undefined : 6,
    },
    /** @param {{ticks: {value: number}[]}} scale */
    afterBuildTicks(scale) {
      if (ticks) scale.ticks = ticks.map((value) => ({ value }));
    },
  };
}

/**
 * A logarithmic range with round ends and ticks, as dense as its span allows.
 * @param {number[]} values positive, and at least one
 */
export function logRange(values) {
  const [low, high] = [Math.min(...values) / 1.05, Math.max(...values) * 1.05];
  const decades = Math.log10(high / low);
  const steps =
    decades > 3 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
  const round = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.ceil(Math.log10(high)); power += 1) {
    round.push(...steps.map((step) => step * 10 ** power));
  }
  const min = Math.max(...round.filter((value) => value <= low));
  const max = Math.min(...round.filter((value) => value >= high));
  return {
    min,
    max,
    logarithmic: true,
    ticks: round.filter((value) => value >= min && value <= max),
  };
}

/**
 * Strokes a segment, in pixels.
 * @param {Chart} drawing
 * @param {[number, number, number, number]} ends x and y of each end
 * @param {{stroke: string, width?: number, dashed?: boolean}} style stroke names a colour
 */
export function segment({ ctx }, [x1, y1, x2, y2], { stroke, width = 1, dashed = false }) {
  ctx.strokeStyle = colour(stroke);
  ctx.lineWidth = width;
  ctx.setLineDash(dashed ? [6, 4] : []);
  ctx.beginPath();
  ctx.moveTo(x1, y1);
  ctx.lineTo(x2, y2);
  ctx.stroke();
}

/**
 * @param {Chart} drawing
 * @param {string} text
 * @param {[number, number]} place of its baseline, in pixels
 * @param {CanvasTextAlign} align
 */
export function annotate({ ctx }, text, [x, y], align) {
  ctx.font = `500 11.5px ${Chart.defaults.font.family}`;
  ctx.fillStyle = colour("muted");
  ctx.textAlign = align;
  ctx.textBaseline = "alphabetic";
  ctx.fillText(text, x, y);
}

/**
 * @typedef {object} Plot
 * @property {{data: Point[]}[]} datasets the first is drawn on top
 * @property {{x: object, y: object}} scales
 * @property {(drawing: Chart) => void} [underlay] draws beneath the points
 * @property {number} [headroom] pixels above the plot, for labels
 */

/** @param {Plot} plot */
function configuration({ datasets, scales, underlay, headroom = 8 }) {
  /** @param {{datasetIndex: number, index: number}[]} active */
  const linkOf = ([item]) => item && datasets[item.datasetIndex].data[item.index].link;
  const tooltip = {
    displayColors: false,
    padding: 10,
    backgroundColor: colour("text"),
    titleColor: colour("surface"),
    bodyColor: colour("surface"),
    filter: (/** @type {{raw: Point}} */ item, /** @type {number} */ index) =>
      index === 0 && item.raw.lines,
    callbacks: {
      title: (/** @type {{raw: Point}[]} */ items) => items[0]?.raw.lines?.[0],
      label: (/** @type {{raw: Point}} */ item) => item.raw.lines?.slice(1),
    },
  };
  /** @param {Chart} drawing */
  const beforeDatasetsDraw = (drawing) => {
    drawing.ctx.save();
    underlay?.(drawing);
    drawing.ctx.restore();
  };
  /** @type {(event: unknown, active: Parameters<typeof linkOf>[0], drawing: Chart) => void} */
  const onHover = (_, active, { ctx }) => {
    ctx.canvas.classList.toggle("linked", Boolean(linkOf(active)));
  };
  /** @type {typeof onHover} */
  const onClick = (_, active) => {
    const link = linkOf(active);
    if (link) location.hash = link;
  };
  return {
    type: "scatter",
    data: { datasets },
    plugins: [{ id: "underlay", beforeDatasetsDraw }],
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: true },
      layout: { padding: { top: headroom, right: 8 }, autoPadding: false },
      plugins: { legend: { display: false }, tooltip },
      scales,
      onHover,
      onClick,
    },
  };
}

/** @param {LegendEntry[]} entries */
function legend(entries) {
  const items = entries.map((entry) => {
    if (!entry) return null;
    const [series, mark, label] = entry;
    return h(
      "li",
      {},
      h("span", { class: `mark ${mark}`, style: { color: `var(--${series})` } }),
      label,
    );
  });
  return h("ul", "legend", items);
}

/**
 * A chart above its legend. It is drawn once it has a size, and freed when it leaves the page.
 * @param {string} description for those who cannot see it
 * @param {LegendEntry[]} entries of the legend
 * @param {() => Plot} plot called again when the theme changes
 */
export function figure(description, entries, plot) {
  const canvas = h("canvas", { role: "img", "aria-label": description });
  const frame = h("div", "plot", canvas);
  /** @type {Chart | undefined} */
  let chart;
  const draw = () => {
    chart?.destroy();
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    chart = new Chart(canvas, configuration(plot()));
  };
  const show = () => {
    addEventListener("themechange", draw);
    draw();
  };
  whenShown(frame, show, () => {
    removeEventListener("themechange", draw);
    chart?.destroy();
  });
  return h("figure", {}, frame, legend(entries));
}
