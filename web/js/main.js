import { watchActivity } from "./core/activity.js";
import { byId, fill } from "./core/dom.js";
import { ApiError, NOT_FOUND } from "./core/http.js";
import { currentPlace } from "./core/router.js";
import { takeTokenFromUrl } from "./core/token.js";
import { region } from "./ui/async.js";
import { askForToken } from "./ui/token-dialog.js";
import { startToolbar } from "./ui/toolbar.js";
import { compareView } from "./views/compare.js";
import { dataView } from "./views/data.js";
import { machineView } from "./views/machine.js";
import { machinesView } from "./views/machines.js";
import { overviewView } from "./views/overview.js";
import { resultView, runProblemView } from "./views/problem.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";

/** @typedef {import("./core/router.js").Visit} Visit */
/** @typedef {(visit: Visit) => Promise<import("./core/dom.js").Child>} View */

/** @type {View} */
async function missingView() {
  throw new ApiError(NOT_FOUND, "The dashboard has no page at this address.");
}

/** @type {[path: RegExp, section: string, view: View][]} */
const ROUTES = [
  [/^\/$/, "overview", overviewView],
  [/^\/results\/(\d+)$/, "overview", resultView],
  [/^\/runs$/, "runs", runsView],
  [/^\/runs\/(\d+)$/, "runs", runView],
  [/^\/runs\/(\d+)\/problems\/(\d+)$/, "runs", runProblemView],
  [/^\/machines$/, "machines", machinesView],
  [/^\/machines\/(\w+)$/, "machines", machineView],
  [/^\/compare$/, "machines", compareView],
  [/^\/data$/, "data", dataView],
];

let currentVisit = new AbortController();

function showView() {
  takeTokenFromUrl();
  const { path } = currentPlace();
  const [pattern, section, view] = ROUTES.find((route) => route[0].test(path)) ?? [
    /$/,
    "",
    missingView,
  ];
  const ids = pattern.exec(path)?.slice(1) ?? [];
  for (const link of document.querySelectorAll("[data-section]")) {
    if (link.getAttribute("data-section") === section) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  document.title = "redtune";
  currentVisit.abort();
  currentVisit = new AbortController();
  const page = region(currentVisit.signal, 420, (signal) =>
    view({ ids, query: currentPlace().query, signal }),
  );
  fill(byId("view"), page.element);
}

addEventListener("hashchange", () => {
  showView();
  scrollTo(0, 0);
  byId("view").focus({ preventScroll: true });
});
byId("skip").addEventListener("click", () => byId("view").focus());
showView();
startToolbar();
watchActivity(askForToken);
