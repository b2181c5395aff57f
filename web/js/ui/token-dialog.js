import { h } from "../core/dom.js";
import { hasStatus, UNAUTHORIZED } from "../core/http.js";
import { couldBeToken, storedToken, storeToken } from "../core/token.js";
import { field, input, showError } from "./fields.js";
import { button } from "./parts.js";

/** @type {Promise<boolean> | null} */
let asking = null;

/**
 * Callers that ask at the same time share one dialog.
 * @param {boolean} [refused] whether the daemon refused the last token
 * @returns {Promise<boolean>} whether a token was given
 */
export function askForToken(refused = false) {
  asking ??= showDialog(refused).finally(() => (asking = null));
  return asking;
}

/**
 * @param {boolean} refused
 * @returns {Promise<boolean>}
 */
function showDialog(refused) {
  const token = input("token", { type: "password" });
  const lasting = h("input", { type: "checkbox" });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    const text = token.value.trim();
    if (couldBeToken(text)) {
      dialog.close(text);
    } else {
      showError(token, text ? "A token has no spaces or accented letters." : "Enter the token.");
    }
  };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": "Access token" },
    h(
      "form",
      { class: "stack", submit },
      h("h2", {}, "This needs the daemon’s token"),
      h(
        "p",
        "muted",
        "It is ",
        h("code", {}, "$REDTUNE_TOKEN"),
        " if that was set when the daemon started. Otherwise it is in the token file beside the ",
        "database.",
      ),
      field("Token", token),
      h("label", "check", lasting, "Keep it in this browser after the tab closes"),
      h(
        "div",
        "row",
        button("Cancel", () => dialog.close()),
        h("button", { class: "button primary" }, "Continue"),
      ),
    ),
  );
  if (refused) showError(token, "The daemon refused that token.");
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      if (dialog.returnValue) storeToken(dialog.returnValue, lasting.checked);
      resolve(dialog.returnValue !== "");
    });
  });
}

/**
 * Does something that changes state, asking for the token until the daemon accepts one.
 * @template Value
 * @param {() => Promise<Value>} write
 * @returns {Promise<Value | null>} null if the reader gave up
 */
export async function withToken(write) {
  for (let refused = false; storedToken() || (await askForToken(refused)); refused = true) {
    try {
      return await write();
    } catch (error) {
      if (!hasStatus(error, UNAUTHORIZED)) throw error;
    }
  }
  return null;
}
