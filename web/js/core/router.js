// Views live in the URL's fragment, such as #/runs/7?offset=50. So the daemon serves one page, and
// a proxy may mount it under any prefix.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

/**
 * What a view is given: the ids in its path, its query, and a signal that aborts on leaving it.
 * @typedef {{ids: string[], query: URLSearchParams, signal: AbortSignal}} Visit
 */

/**
 * Leaves out the parameters that are unset or empty.
 * @param {string} path
 * @param {Parameters} parameters
 */
export function withQuery(path, parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if ((value ?? "") !== "") query.set(name, String(value));
  }
  return query.toString() ? `${path}?${query}` : path;
}

/**
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export function href(path, parameters = {}) {
  return `#${withQuery(path, parameters)}`;
}

export function currentPlace() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query.join("?")) };
}

/**
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export function navigate(path, parameters) {
  location.hash = href(path, parameters);
}

/**
 * The first row of the page that a URL names.
 * @param {URLSearchParams} query
 */
export function offsetIn(query) {
  return Math.max(0, Math.floor(Number(query.get("offset"))) || 0);
}

/**
 * Records a view's filters in the URL without rebuilding the view.
 * @param {Parameters} parameters
 */
export function remember(parameters) {
  history.replaceState(null, "", href(currentPlace().path, parameters));
}
