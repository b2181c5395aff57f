// Watches the daemon for every view: whether it answers, and what it is running. It polls, because
// a browser gives all its tabs together six connections to a host, and streams would use them up.
//
// Events on the window: "activity" after each poll, "runschange" when a run or one of its problems
// may have started or ended, and "reconnect" when the daemon answers again.
import * as api from "./api.js";
import { hasStatus, UNAUTHORIZED, UNREACHABLE } from "./http.js";
import { storedToken } from "./token.js";

const BUSY_INTERVAL_MS = 1000;
const IDLE_INTERVAL_MS = 3000;

export const activity = {
  reachable: true,
  /** @type {import("./types.js").Run[]} queued or running, oldest first */
  runs: [],
  /** @type {import("./types.js").Run | undefined} */
  newest: undefined,
};

/** @type {string | undefined} */
let lastOutline;
let wake = () => {};

/** Polls at once, as after starting a run. */
export function checkActivity() {
  wake();
}

async function poll() {
  const [active, newest] = await Promise.all([
    api.runs({ state: "active", limit: 1000 }),
    api.runs({ limit: 1 }),
  ]);
  activity.runs = active.runs.reverse();
  activity.newest = newest.runs.at(0);
  const outline = [...active.runs, ...newest.runs]
    .map((run) => [run.id, run.state, run.progress.done])
    .join();
  if (outline !== (lastOutline ?? outline)) dispatchEvent(new Event("runschange"));
  lastOutline = outline;
}

/**
 * Polls while the page is visible. Once refused, it waits for another token.
 * @param {(hadToken: boolean) => void} onRefused
 */
export async function watchActivity(onRefused) {
  addEventListener("tokenchange", () => storedToken() && checkActivity());
  addEventListener("unreachable", () => (activity.reachable = false));
  document.addEventListener("visibilitychange", () => document.hidden || checkActivity());
  for (;;) {
    // Armed before the poll, so that a check that is asked for meanwhile is not lost.
    const woken = new Promise((resolve) => (wake = () => resolve(null)));
    const hadToken = storedToken() !== null;
    const error = await poll().catch((reason) => reason);
    const returned = !activity.reachable && !hasStatus(error, UNREACHABLE);
    activity.reachable = !hasStatus(error, UNREACHABLE);
    if (returned) ["reconnect", "runschange"].forEach((name) => dispatchEvent(new Event(name)));
    dispatchEvent(new Event("activity"));

    const refused = hasStatus(error, UNAUTHORIZED);
    if (refused && !storedToken()) onRefused(hadToken);
    const busy = activity.runs.length > 0 || !activity.reachable;
    const interval = busy ? BUSY_INTERVAL_MS : IDLE_INTERVAL_MS;
    const timer = refused || document.hidden ? undefined : setTimeout(wake, interval);
    await woken;
    clearTimeout(timer);
  }
}
