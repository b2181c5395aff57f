// The stored results: filters, the throughput chart and the table. The daemon sorts and pages them.
import { throughputChart } from "../charts/throughput.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { download } from "../core/http.js";
import { offsetIn, remember } from "../core/router.js";
import { actionButton, region } from "../ui/async.js";
import { field, input, kernelFilters, select } from "../ui/fields.js";
import { machineChoices, machineLink, machineName } from "../ui/machine-parts.js";
import { button, card, placeholder } from "../ui/parts.js";
import { RESULT_COLUMNS, resultBadges } from "../ui/result-cells.js";
import { startAndOpenRun } from "../ui/run-parts.js";
import { pager, table } from "../ui/table.js";

/** @typedef {import("../core/types.js").Kernels} Kernels */
/** @typedef {import("../core/types.js").MachineSummary} MachineSummary */
/** @typedef {import("../core/router.js").Visit} Visit */

const PAGE_ROWS = 50;
const CHART_POINTS = 500;
const TYPING_PAUSE_MS = 200;

/** @type {Record<string, {stale?: boolean, noisy?: boolean}>} */
const STATUS_FILTERS = { valid: { stale: false }, stale: { stale: true }, noisy: { noisy: true } };

/**
 * @param {URLSearchParams} query
 * @param {Kernels} kernels
 * @param {MachineSummary[]} machines
 * @param {() => void} onChange
 */
function filterBar(query, kernels, machines, onChange) {
  const controls = {
    search: input("search", {
      type: "search",
      placeholder: "Op, shape or variant",
      value: query.get("search"),
    }),
    ...kernelFilters(kernels, query),
    status: select(
      "status",
      [
        ["", "Any"],
        ["valid", "Valid here"],
        ["stale", "Stale"],
        ["noisy", "Noisy"],
      ],
      query.get("status"),
    ),
    machine: select("machine", [["", "All"], ...machineChoices(machines)], query.get("machine")),
  };
  let timer = 0;
  /** @param {Event} event */
  const changed = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(onChange, target === controls.search ? TYPING_PAUSE_MS : 0);
  };
  for (const control of Object.values(controls)) {
    control.addEventListener(control === controls.search ? "input" : "change", changed);
  }
  return {
    element: h(
      "div",
      { class: "filters", role: "search" },
      field("Search", controls.search, { wide: true }),
      field("Op", controls.op),
      field("Dtype", controls.dtype),
      field("Status", controls.status),
      machines.length > 1 && field("Machine", controls.machine, { wide: true }),
    ),
    values: () =>
      Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value.trim()])),
    clear() {
      for (const control of Object.values(controls)) control.value = "";
      onChange();
    },
  };
}

/**
 * @param {import("../core/router.js").Parameters} filters
 * @param {MachineSummary[]} machines
 * @param {AbortSignal} signal
 */
async function throughputCard(filters, machines, signal) {
  // Caches and limits belong to one machine, so the chart shows one.
  const fingerprint = String(
    filters.machine || (machines.find(({ results }) => results > 0) ?? machines[0]).fingerprint,
  );
  const [page, machine] = await Promise.all([
    api.results({ ...filters, machine: fingerprint, sample: true, limit: CHART_POINTS }, signal),
    api.machine(fingerprint, signal),
  ]);
  if (page.results.length === 0) return null;
  const shown =
    page.total > page.results.length
      ? `An even sample of ${format.plural(page.total, "result")}`
      : format.plural(page.total, "result");
  const hint = `${shown} on ${machine.local ? "this machine" : machineName(machine)}. Click a point to see why its config won.`;
  return card(
    { id: "throughput", title: "Throughput by working set", hint },
    throughputChart(page.results, machine.hardware?.caches ?? []),
  );
}

/**
 * @param {Kernels} kernels
 * @param {MachineSummary[]} machines
 * @returns {import("../ui/table.js").Column<import("../core/types.js").Result>[]}
 */
function resultColumns(kernels, machines) {
  const { problem, size, config, time, speedup, error, gbps, share, date } = RESULT_COLUMNS;
  /** @type {typeof problem} */
  const flagged = {
    ...problem,
    cell: (result) => [
      problem.cell(result),
      h("span", "flags", resultBadges(result, kernels.defaults)),
      h("div", "phone-only hint", config.cell(result)),
    ],
  };
  /** @type {typeof problem} */
  const machine = {
    title: "Machine",
    from: "desktop",
    cell: (result) => machineLink(result.machine),
  };
  return [
    flagged,
    size,
    config,
    time,
    speedup,
    error,
    gbps,
    share,
    machines.length > 1 ? machine : date,
  ];
}

/**
 * @param {Visit} visit
 * @param {Kernels} kernels
 * @param {MachineSummary[]} machines
 */
export function resultsBrowser({ query, signal }, kernels, machines) {
  const columns = resultColumns(kernels, machines);
  const sort = query.get("sort");
  let order = sort ? { key: sort, descending: query.get("order") === "desc" } : undefined;
  let offset = offsetIn(query);
  const orderQuery = () => order && { sort: order.key, order: order.descending ? "desc" : "asc" };
  const bar = filterBar(query, kernels, machines, () => {
    moveTo(0);
    chart.reload();
  });
  const filters = () => {
    const { status, ...others } = bar.values();
    return { ...others, ...STATUS_FILTERS[status] };
  };
  /** @param {number} first */
  function moveTo(first) {
    if (signal.aborted) return;
    offset = first;
    remember({ ...bar.values(), ...orderQuery(), offset: offset || null });
    list.reload();
  }
  /** @param {import("../ui/table.js").Order} chosen */
  const onSort = (chosen) => {
    order = chosen;
    moveTo(0);
  };
  const downloadCsv = () => {
    const { machine, op, dtype } = bar.values();
    return download("v1/results.csv", { machine: machine || "all", op, dtype });
  };

  const list = region(signal, 320, async (loading) => {
    const page = await api.results(
      { ...filters(), ...orderQuery(), offset, limit: PAGE_ROWS },
      loading,
    );
    if (page.results.length === 0) {
      return h(
        "div",
        "card",
        placeholder(
          "search",
          "No results match",
          "Nothing stored passes these filters.",
          button("Clear the filters", bar.clear),
        ),
      );
    }
    const actions = [
      bar.values().status === "stale" &&
        actionButton("Retune stale results", () => startAndOpenRun({ stale: true }), {
          symbol: "play",
        }),
      actionButton("Download CSV", downloadCsv, { symbol: "download" }),
    ];
    const hint = `${format.plural(page.total, "result")}${order ? "" : ", newest first"}`;
    return card(
      { id: "results", title: "Results", hint, actions },
      table("Results", columns, page.results, { order, onSort }),
      pager(page, moveTo),
    );
  });
  const chart = region(signal, 428, (loading) => throughputCard(filters(), machines, loading));
  addEventListener("runschange", () => [list, chart].forEach((part) => part.reload()), { signal });
  return [bar.element, chart.element, list.element];
}
