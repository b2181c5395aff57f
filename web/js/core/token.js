// The daemon's token. It lasts as long as the tab unless the reader asks to keep it: on a shared
// node, someone else's program may later listen on the same port and so own this origin.

const KEY = "redtune-token";

/**
 * Anything else cannot be sent in a header.
 * @param {string} text
 */
export function couldBeToken(text) {
  return /^[!-~]+$/.test(text);
}

export function storedToken() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  dispatchEvent(new Event("tokenchange"));
}

/**
 * @param {string} token
 * @param {boolean} lasting
 */
export function storeToken(token, lasting) {
  sessionStorage.removeItem(KEY);
  (lasting ? localStorage : sessionStorage).setItem(KEY, token);
  dispatchEvent(new Event("tokenchange"));
}

/** Takes the token from the link that `redtune serve` prints, and out of the address bar. */
export function takeTokenFromUrl() {
  const prefix = "#token=";
  if (!location.hash.startsWith(prefix)) return;
  // Not form-encoded: a "+" in a base64 token is itself.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token && couldBeToken(token)) storeToken(token, false);
  history.replaceState(null, "", "#/");
}
