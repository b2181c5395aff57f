// Downloads, and the import of results files.
import * as api from "../core/api.js";
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { download, messageOf } from "../core/http.js";
import { actionButton, region, whileBusy } from "../ui/async.js";
import { field, kernelFilters, select } from "../ui/fields.js";
import { differencesLink, machineChoices, machineLink } from "../ui/machine-parts.js";
import { button, card, notice, pageHeader } from "../ui/parts.js";
import { withToken } from "../ui/token-dialog.js";

/** @typedef {import("../core/types.js").Kernels} Kernels */

const DOWNLOADS = [
  {
    label: "Results CSV",
    path: "v1/results.csv",
    use: "The file that libredtune loads from $REDTUNE_RESULTS.",
  },
  { label: "Trials CSV", path: "v1/trials.csv", use: "Every config tried, as one flat table." },
  {
    label: "Trials T4",
    path: "v1/trials.t4.json",
    use: "The same trials in the open autotuning format.",
  },
];

/**
 * @param {Kernels} kernels
 * @param {import("../core/types.js").MachineSummary[]} machines
 */
function exportForm(kernels, machines) {
  const machine = select("machine", [...machineChoices(machines), ["all", "All machines"]]);
  const { op, dtype } = kernelFilters(kernels);
  const rows = DOWNLOADS.map(({ label, path, use }) => {
    const save = () => download(path, { machine: machine.value, op: op.value, dtype: dtype.value });
    return h(
      "div",
      "download",
      actionButton(label, save, { symbol: "download" }),
      h("span", "muted", use),
    );
  });
  return [
    field("Machine", machine),
    h("div", "fields", field("Op", op), field("Dtype", dtype)),
    rows,
  ];
}

/**
 * @param {string} name of the file
 * @param {import("../core/types.js").Imported} imported
 */
function importReport(name, imported) {
  /** @type {[number, string][]} */
  const fates = [
    [imported.added, "new"],
    [imported.replaced, "now served in place of another"],
    [imported.kept_as_history, "kept as history"],
    [imported.unchanged, "already stored"],
  ];
  const tally = fates
    .filter(([amount]) => amount > 0)
    .map(([amount, fate]) => `${format.count(amount)} ${fate}`);
  const machines = imported.machines.map(({ fingerprint, local, differences }) => {
    if (local) return h("p", {}, "Filed under this machine.");
    return h(
      "p",
      {},
      "Filed under machine ",
      machineLink(fingerprint),
      ", which differs from this one in ",
      differencesLink({ fingerprint, differences }),
      ".",
    );
  });
  const total =
    format.plural(imported.results, "result") + (tally.length > 0 ? `: ${tally.join(", ")}.` : ".");
  return notice("good", h("p", {}, h("strong", {}, name), ` held ${total}`), machines);
}

/**
 * @param {File} file
 * @param {number} limit in bytes
 */
async function importFile(file, limit) {
  // The daemon would cut such an upload off, and the browser would hide its answer.
  if (file.size > limit) throw new Error(`It is over the limit of ${format.bytes(limit)}.`);
  const bytes = await file.arrayBuffer();
  const imported = await withToken(() => api.importResults(bytes));
  if (!imported) throw new Error("An import needs the token.");
  return importReport(file.name, imported);
}

/**
 * @param {Kernels} kernels
 * @param {() => void} onImported
 */
function importForm({ limits }, onImported) {
  const reports = h("div", "region");
  const picker = h("input", {
    type: "file",
    accept: ".csv,.txt,text/csv",
    multiple: true,
    hidden: true,
  });
  const choose = button("Choose files", () => picker.click(), { symbol: "upload" });
  /** @param {File[]} files */
  const importAll = (files) =>
    whileBusy(choose, async () => {
      fill(reports);
      for (const file of files) {
        const refused = (/** @type {unknown} */ error) =>
          notice(
            "bad",
            h("p", {}, h("strong", {}, file.name), " was not imported."),
            messageOf(error),
          );
        reports.append(await importFile(file, limits.max_import_bytes).catch(refused));
      }
      onImported();
    });
  picker.addEventListener("change", () => {
    importAll([...(picker.files ?? [])]);
    // So that the same file can be chosen again once it is mended.
    picker.value = "";
  });

  const zone = h(
    "div",
    "drop",
    h("p", {}, "Drop results files here"),
    choose,
    picker,
    h("p", "hint", `Up to ${format.bytes(limits.max_import_bytes)} each`),
  );
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") importAll([...(event.dataTransfer?.files ?? [])]);
    });
  }
  return [zone, reports];
}

/** @param {import("../core/router.js").Visit} visit */
export async function dataView({ signal }) {
  const kernels = await api.kernels(signal);
  const downloads = region(signal, 260, async (loading) =>
    exportForm(kernels, await api.machines(loading)),
  );
  return [
    pageHeader("Data", {
      summary: "Take results to the programs that need them, or bring in another machine’s.",
    }),
    h(
      "div",
      "columns",
      card(
        {
          id: "export",
          title: "Download",
          hint: "The results file holds only what was tuned under the default tolerance, cache mode and thread cap.",
        },
        downloads.element,
      ),
      card(
        {
          id: "import",
          title: "Import",
          hint: "A file goes in whole or not at all, under its own validators. History is never overwritten.",
        },
        importForm(kernels, downloads.reload),
      ),
    ),
  ];
}
