import { fill, h } from "../core/dom.js";
import { icon } from "./icons.js";
import { iconButton } from "./parts.js";

/**
 * Code with a button that copies it.
 * @param {string} name such as "the curl line"
 * @param {string} text
 */
export function snippet(name, text) {
  const code = h("pre", {}, text);
  const copy = iconButton(`Copy ${name}`, "copy", async () => {
    // The selection serves on a page without TLS, which has no clipboard.
    getSelection()?.selectAllChildren(code);
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(text);
    fill(copy, icon("check"));
    setTimeout(() => fill(copy, icon("copy")), 1500);
  });
  return h("div", "snippet", code, copy);
}
