// Parts of the page that wait for the daemon, with their loading and error states.
import { fill, h } from "../core/dom.js";
import { hasStatus, messageOf, NOT_FOUND, UNAUTHORIZED, UNREACHABLE } from "../core/http.js";
import { offsetIn, remember } from "../core/router.js";
import { button, linkButton, placeholder } from "./parts.js";
import { pager } from "./table.js";
import { askForToken } from "./token-dialog.js";

/** @typedef {import("../core/dom.js").Child} Child */

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
function failure(error, retry) {
  if (hasStatus(error, UNAUTHORIZED)) {
    const enter = button("Enter the token", () => askForToken(), { kind: "primary" });
    return placeholder("key", "This daemon needs its token", messageOf(error), enter);
  }
  if (hasStatus(error, NOT_FOUND)) {
    return placeholder("search", "Not found", messageOf(error), linkButton("Overview", "#/"));
  }
  return placeholder("alert", "Could not load this", messageOf(error), button("Try again", retry));
}

/**
 * An element whose content is loaded. A reload keeps the old content until the new is ready, and a
 * load that failed is tried again once the daemon is back or a token is given.
 * @param {AbortSignal} parent ends the region
 * @param {number} height of its placeholder, in pixels
 * @param {(signal: AbortSignal) => Promise<Child>} load its signal aborts when a newer load starts
 */
export function region(parent, height, load) {
  const size = { "--height": `${height}px` };
  const skeleton = h("div", {
    class: "skeleton",
    role: "status",
    "aria-label": "Loading",
    style: size,
  });
  const element = h("div", "region", height > 0 && skeleton);
  let current = new AbortController();
  parent.addEventListener("abort", () => current.abort());

  async function reload() {
    current.abort();
    if (parent.aborted) return;
    current = new AbortController();
    const { signal } = current;
    element.setAttribute("aria-busy", "true");
    const content = await load(signal).catch((error) => {
      if (hasStatus(error, UNREACHABLE)) addEventListener("reconnect", reload, { signal });
      addEventListener("tokenchange", reload, { signal });
      return element.closest(".card")
        ? failure(error, reload)
        : h("div", "card", failure(error, reload));
    });
    if (signal.aborted) return;
    fill(element, content);
    element.removeAttribute("aria-busy");
  }

  reload();
  return { element, reload };
}

/**
 * Runs `work` unless the control is still busy with the last time.
 * @param {HTMLElement} control
 * @param {() => Promise<unknown>} work
 */
export async function whileBusy(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * A button that shows beneath itself why its action failed.
 * @param {string} label
 * @param {() => Promise<unknown>} action
 * @param {Parameters<typeof button>[2]} [options]
 */
export function actionButton(label, action, options) {
  const complaint = h("p", { class: "field-error", role: "alert" });
  const act = () => {
    fill(complaint);
    whileBusy(control, action).catch((error) => fill(complaint, messageOf(error)));
  };
  const control = button(label, act, options);
  return h("div", "action", control, complaint);
}

/**
 * A region that shows one page of a list, and keeps the page in the URL.
 * @template {import("../core/types.js").Page} Page
 * @param {import("../core/router.js").Visit} visit
 * @param {number} limit rows a page
 * @param {(query: {offset: number, limit: number}, signal: AbortSignal) => Promise<Page>} fetchPage
 * @param {(page: Page) => Child} show
 */
export function pagedRegion({ query, signal }, limit, fetchPage, show) {
  let offset = offsetIn(query);
  /** @param {number} first */
  const moveTo = (first) => {
    offset = first;
    remember({ ...Object.fromEntries(query), offset: offset || null });
    list.reload();
  };
  const list = region(signal, 160, async (loading) => {
    const page = await fetchPage({ offset, limit }, loading);
    return [show(page), pager(page, moveTo)];
  });
  return list;
}
