// Requests to the daemon: the token, errors, event streams and downloads.
import { h } from "./dom.js";
import { withQuery } from "./router.js";
import { forgetToken, storedToken } from "./token.js";

/**
 * @typedef {object} Request
 * @property {"POST"} [method]
 * @property {import("./router.js").Parameters} [query]
 * @property {Blob} [body]
 * @property {AbortSignal} [signal]
 */

export const UNREACHABLE = 0;
export const UNAUTHORIZED = 401;
export const NOT_FOUND = 404;

export class ApiError extends Error {
  /**
   * @param {number} status UNREACHABLE if there was no answer
   * @param {string} message
   * @param {string} [field] the part of the request that was at fault
   */
  constructor(status, message, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function hasStatus(error, status) {
  return error instanceof ApiError && error.status === status;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {unknown} [cause] a request that the page itself aborted says nothing of the daemon
 * @returns {never}
 */
function unreachable(cause) {
  if (cause instanceof DOMException && cause.name === "AbortError") throw cause;
  dispatchEvent(new Event("unreachable"));
  throw new ApiError(UNREACHABLE, "The daemon does not answer.");
}

/**
 * The daemon explains its refusals in JSON. Any other body is a proxy's.
 * @param {Response} response
 */
async function refusal(response) {
  const { error } = await response.json().catch(() => ({}));
  if (error) return new ApiError(response.status, error.message, error.field);
  if (response.status >= 502 && response.status <= 504) unreachable();
  return new ApiError(response.status, `The server answered with status ${response.status}.`);
}

/**
 * @param {string} path relative to the page
 * @param {Request} request
 */
async function send(path, { method, query = {}, body, signal }) {
  const token = storedToken();
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const url = withQuery(path, query);
  const response = await fetch(url, { method, headers, body, signal }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === UNAUTHORIZED && token && token === storedToken()) forgetToken();
  throw await refusal(response);
}

/**
 * @param {string} path
 * @param {Request} [request]
 * @returns {Promise<any>}
 */
export async function json(path, request = {}) {
  const response = await send(path, request);
  return JSON.parse(await response.text().catch(unreachable));
}

/**
 * The data of each server-sent event. EventSource cannot send the token, so this reads the stream.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* events(path, signal) {
  const { body } = await send(path, { signal });
  const reader = (body ?? unreachable()).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  }
}

/**
 * Saves a response as a file. A plain link could not send the token or show a refusal.
 * @param {string} path
 * @param {import("./router.js").Parameters} query
 */
export async function download(path, query) {
  const response = await send(path, { query });
  const url = URL.createObjectURL(await response.blob().catch(unreachable));
  h("a", { href: url, download: path.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
