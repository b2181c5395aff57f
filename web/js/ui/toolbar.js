// The right end of the top bar, and the banner that says the daemon is gone.
import { activity } from "../core/activity.js";
import { byId, fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { forgetToken, storedToken } from "../core/token.js";
import { iconButton } from "./parts.js";

/** @param {"light" | "dark"} theme */
function chooseTheme(theme) {
  // Choosing what the system shows goes back to following the system.
  if (matchMedia(`(prefers-color-scheme: ${theme})`).matches) {
    localStorage.removeItem("redtune-theme");
  } else localStorage.setItem("redtune-theme", theme);
  dispatchEvent(new Event("themechoice"));
}

export function startToolbar() {
  const runLink = h("a", { class: "badge info", hidden: true });
  const buttons = h("div", "tools");
  fill(byId("tools"), runLink, buttons);

  const showButtons = () => {
    const dark = document.documentElement.dataset.theme === "dark";
    const other = dark ? "light" : "dark";
    fill(
      buttons,
      storedToken() && iconButton("Forget the token", "key", forgetToken),
      iconButton(
        `Use the ${other} theme`,
        dark ? "sun" : "moon",
        () => chooseTheme(other),
        "theme",
      ),
    );
  };
  showButtons();
  addEventListener("themechange", showButtons);
  addEventListener("tokenchange", showButtons);

  addEventListener("activity", () => {
    byId("offline").hidden = activity.reachable;
    const run = activity.runs.find(({ state }) => state === "running");
    runLink.hidden = !run;
    if (!run) return;
    runLink.href = `#/runs/${run.id}`;
    runLink.textContent = `Run ${run.id} · ${format.percent(run.progress.fraction)}`;
  });
}
