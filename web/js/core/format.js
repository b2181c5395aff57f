// Numbers as text, each with its unit. A figure that was not measured is null and shows as a dash.

/** @typedef {number | null | undefined} Figure */

export const MISSING = "–";

const THREE_DIGITS = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const FOUR_DIGITS = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 4,
  maximumSignificantDigits: 4,
});
const UP_TO_THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const UP_TO_FOUR_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const TIME_UNITS = ["ns", "µs", "ms", "s"];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/**
 * @param {(value: number) => string} format
 * @returns {(value: Figure) => string}
 */
function measured(format) {
  return (value) => (typeof value === "number" ? format(value) : MISSING);
}

/**
 * @param {number} base
 * @param {string[]} units
 * @param {Intl.NumberFormat} digits
 */
function scaled(base, units, digits) {
  return measured((value) => {
    let power = 0;
    while (value / base ** power >= 999.5 && power < units.length - 1) power += 1;
    return `${digits.format(value / base ** power)}\u00a0${units[power]}`;
  });
}

export const time = scaled(1000, TIME_UNITS, THREE_DIGITS);
export const timeTick = scaled(1000, TIME_UNITS, UP_TO_FOUR_DIGITS);
const preciseTime = scaled(1000, TIME_UNITS, FOUR_DIGITS);
export const bytes = scaled(1024, BYTE_UNITS, UP_TO_THREE_DIGITS);
export const count = measured(WHOLE.format);
export const plain = measured((value) =>
  value >= 1e5 || (value > 0 && value < 1e-3)
    ? value.toExponential(1).replace(".0e", "e").replace("+", "")
    : UP_TO_THREE_DIGITS.format(value),
);
export const gbps = measured((value) => `${THREE_DIGITS.format(value)}\u00a0GB/s`);
const factor = measured((value) => (value < 10 ? value.toFixed(2) : plain(value)));
export const ratio = measured((value) => `${factor(value)}×`);
export const percent = measured((value) => `${WHOLE.format(value * 100)}%`);
export const epsilons = measured(
  (value) => `${value >= 0.01 && value < 99 ? value.toPrecision(2) : plain(value)}\u00a0ε`,
);
export const tolerance = measured((value) => `${plain(value)}\u00a0ε`);

/**
 * An interval whose ends would read the same gets another digit.
 * @param {(value: Figure) => string} usual
 * @param {(value: Figure) => string} precise
 * @returns {(low: Figure, high: Figure) => string}
 */
function interval(usual, precise) {
  return (low, high) => [low, high].map(usual(low) === usual(high) ? precise : usual).join("–");
}

export const timeInterval = interval(time, preciseTime);
export const factorInterval = interval(
  factor,
  measured((value) => value.toFixed(3)),
);

export const duration = measured((seconds) => {
  if (seconds < 9.95) return `${seconds.toFixed(1)}\u00a0s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}\u00a0s`;
  if (whole < 600) return `${Math.floor(whole / 60)}\u00a0min ${whole % 60}\u00a0s`;
  const minutes = Math.round(whole / 60);
  if (minutes < 60) return `${minutes}\u00a0min`;
  return `${Math.floor(minutes / 60)}\u00a0h ${minutes % 60}\u00a0min`;
});

/**
 * @param {number} amount
 * @param {string} noun
 */
export function plural(amount, noun) {
  return `${count(amount)}\u00a0${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * In the reader's time zone, as 2025-03-09 14:05.
 * @param {string} timestamp
 */
export function date(timestamp) {
  const moment = new Date(timestamp);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", "\u00a0");
}

/** @param {import("./types.js").Config} value */
export function configParts({ chunk, threads, variant }) {
  return [`chunk\u00a0${chunk}`, plural(threads, "thread"), variant];
}

/** @param {import("./types.js").Config} value */
export function config(value) {
  return configParts(value).join(" · ");
}

/** @param {import("./types.js").ProblemName} name */
export function problem({ op, dtype, shape }) {
  return `${op} ${dtype} ${shape}`;
}
