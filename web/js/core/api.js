// The routes that the dashboard uses, with the types of their answers.
import { events, json } from "./http.js";

/** @typedef {import("./router.js").Parameters} Query */
/** @typedef {import("./types.js").Page} Page */
/** @typedef {import("./types.js").Result} Result */
/** @typedef {import("./types.js").Run} Run */

const LARGEST_PAGE = 1000;

/**
 * @param {string} path
 * @param {string} list the field of each page that holds its rows
 * @param {Query} query
 * @param {AbortSignal} signal
 */
async function everyPage(path, list, query, signal) {
  const rows = [];
  for (let offset = 0, total = 1; offset < total; offset += LARGEST_PAGE) {
    const page = await json(path, { query: { ...query, offset, limit: LARGEST_PAGE }, signal });
    rows.push(...page[list]);
    total = page.total;
  }
  return rows;
}

/** @type {(signal: AbortSignal) => Promise<import("./types.js").Kernels>} */
export const kernels = (signal) => json("v1/kernels", { signal });

/** @type {(signal: AbortSignal) => Promise<import("./types.js").MachineSummary[]>} */
export const machines = (signal) => everyPage("v1/machines", "machines", {}, signal);

/** @type {(fingerprint: string, signal: AbortSignal) => Promise<import("./types.js").Machine>} */
export const machine = (fingerprint, signal) =>
  json(`v1/machines/${encodeURIComponent(fingerprint)}`, { signal });

/**
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<Page & {problems: import("./types.js").Pair[]}>}
 */
export const compare = (query, signal) => json("v1/compare", { query, signal });

/** @type {(query: Query, signal: AbortSignal) => Promise<Page & {results: Result[]}>} */
export const results = (query, signal) => json("v1/results", { query, signal });

/** @type {(id: string, signal: AbortSignal) => Promise<Result>} */
export const result = (id, signal) => json(`v1/results/${id}`, { signal });

/** @type {(query: Query, signal?: AbortSignal) => Promise<Page & {runs: Run[]}>} */
export const runs = (query, signal) => json("v1/runs", { query, signal });

/** @type {(id: string, signal: AbortSignal) => Promise<Run>} */
export const run = (id, signal) => json(`v1/runs/${id}`, { signal });

/**
 * @param {number} id of a run
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<Page & {problems: import("./types.js").Problem[]}>}
 */
export const problems = (id, query, signal) => json(`v1/runs/${id}/problems`, { query, signal });

/**
 * @param {number} id of a run
 * @param {number} problem its index in the run
 * @param {AbortSignal} signal
 * @returns {Promise<import("./types.js").Trial[]>}
 */
export const trials = (id, problem, signal) =>
  everyPage(`v1/runs/${id}/trials`, "trials", { problem }, signal);

/**
 * The run at each change. Asking for problems from past the last leaves only those events.
 * @type {(followed: Run, signal: AbortSignal) => AsyncGenerator<Run>}
 */
export const runChanges = ({ id, progress }, signal) =>
  events(`v1/runs/${id}/events?from=${progress.total}`, signal);

/** @type {(request: object) => Promise<Run>} */
export const createRun = (request) =>
  json("v1/runs", {
    method: "POST",
    body: new Blob([JSON.stringify(request)], { type: "application/json" }),
  });

/** @type {(id: number) => Promise<Run>} */
export const cancelRun = (id) => json(`v1/runs/${id}/cancel`, { method: "POST" });

/** @type {(bytes: ArrayBuffer) => Promise<import("./types.js").Imported>} */
export const importResults = (bytes) =>
  json("v1/import", { method: "POST", body: new Blob([bytes], { type: "text/csv" }) });
