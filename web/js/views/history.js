// Every stored timing of a result's problem, on its machine and under its conditions.
import { historyChart, originOf } from "../charts/evidence.js";
import * as api from "../core/api.js";
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { badge, card } from "../ui/parts.js";
import { RESULT_COLUMNS, resultAddress } from "../ui/result-cells.js";
import { table } from "../ui/table.js";

/** @typedef {import("../core/types.js").Result} Result */

const HISTORY_POINTS = 100;
const HISTORY_ROWS = 5;

/**
 * @param {Result} result
 * @param {AbortSignal} signal
 */
export async function historyCard(result, signal) {
  const { machine, op, dtype, shape, tolerance, cache, max_threads: cap } = result;
  const query = { machine, op, dtype, shape, tolerance, cache, max_threads: cap };
  const page = await api.results({ ...query, history: true, limit: HISTORY_POINTS }, signal);
  /** @type {import("../ui/table.js").Column<Result>[]} */
  const columns = [
    {
      title: "Timing",
      cell: (row) => [
        h("a", { href: resultAddress(row) }, originOf(row)),
        h("div", "hint", format.date(row.created_at)),
      ],
    },
    RESULT_COLUMNS.config,
    RESULT_COLUMNS.time,
    {
      title: "Status",
      cell: (row) => [
        row.current && badge("served", "good"),
        row.kind === "bench" && badge("re-timed"),
        row.regressed && badge("regressed", "bad"),
      ],
    },
  ];
  const rows = table("History", columns, page.results.slice(0, HISTORY_ROWS), {
    marked: (row) => page.total > 1 && row.id === result.id,
  });
  const hint =
    page.total > 1
      ? `${format.plural(page.total, "timing")} of this problem on this machine.`
      : "One timing so far. Retune or re-time it to see a trend.";
  return card(
    { id: "history", title: "History", hint },
    historyChart([...page.results].reverse()),
    rows,
  );
}
