// The form that starts a run. The daemon judges every value; the form only turns text into numbers
// and puts each refusal beside its field.
import { fill, h } from "../core/dom.js";
import * as format from "../core/format.js";
import { ApiError, messageOf } from "../core/http.js";
import { whileBusy } from "../ui/async.js";
import { field, input, offer, select, showError } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { button, iconButton, notice } from "../ui/parts.js";
import { startAndOpenRun } from "../ui/run-parts.js";

/** @typedef {import("../core/types.js").Kernels} Kernels */
/** @typedef {import("../ui/fields.js").Control} Control */

const BAD_REQUEST = 400;

/**
 * @param {string} text
 * @param {string} name of its field
 */
function parseNumber(text, name) {
  if (/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i.test(text)) return Number(text);
  const advice = text.includes(",") ? " Write decimals with a point, and no separators." : "";
  throw new ApiError(BAD_REQUEST, `“${text}” is not a number.${advice}`, name);
}

/**
 * @param {string} text
 * @param {string} name of its field
 */
function parseList(text, name) {
  return text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map((item) => parseNumber(item, name));
}

/** @param {Kernels} kernels */
function problemList(kernels) {
  const offered = [
    ...kernels.ops,
    ...kernels.plugins.map(({ name, dtype }) => ({ name, dtypes: [dtype] })),
  ];
  /** @type {{op: HTMLSelectElement, dtype: HTMLSelectElement, shape: HTMLInputElement}[]} */
  const rows = [];
  const list = h("div", "stack");

  function addRow() {
    const last = rows.at(-1);
    const op = select("op", [...new Set(offered.map(({ name }) => name))], last?.op.value);
    const dtype = select("dtype", []);
    const dtypesOfOp = () =>
      offered.filter(({ name }) => name === op.value).flatMap(({ dtypes }) => dtypes);
    offer(dtype, dtypesOfOp(), last?.dtype.value);
    op.addEventListener("change", () => offer(dtype, dtypesOfOp()));
    const row = { op, dtype, shape: input("shape", { placeholder: "such as 32x65536" }) };
    const remove = () => {
      rows.splice(rows.indexOf(row), 1);
      element.remove();
      (rows.at(-1) ?? addRow()).shape.focus();
    };
    const element = h(
      "div",
      "problem-row",
      field("Op", op),
      field("Dtype", dtype),
      field("Shape", row.shape),
      iconButton("Remove this problem", "close", remove),
    );
    rows.push(row);
    list.append(element);
    return row;
  }

  addRow();
  const add = button("Add a problem", () => addRow().shape.focus(), { symbol: "plus" });
  const hint = h(
    "span",
    "hint",
    "A shape is N, RxN or OUTERxLENGTHxINNER. It is reduced over N or LENGTH.",
  );
  return {
    element: h("div", "stack", list, h("div", "row", add, hint)),
    /** @returns {[string, Control][]} by the names that the API's errors use */
    controls: () =>
      rows.flatMap((row, index) =>
        Object.entries(row).map(
          ([name, control]) =>
            /** @type {[string, Control]} */ ([`problems[${index}].${name}`, control]),
        ),
      ),
    value: () =>
      rows.map(({ op, dtype, shape }, index) => {
        const text = shape.value.trim().replace(/\s*[x×]\s*/gi, "x");
        if (text === "") {
          throw new ApiError(BAD_REQUEST, "Enter a shape.", `problems[${index}].shape`);
        }
        return { op: op.value, dtype: dtype.value, shape: text };
      }),
  };
}

/** @param {Kernels} kernels */
function optionFields({ defaults, limits }) {
  const typed = [
    {
      name: "budget_seconds",
      label: "Budget a problem (s)",
      usual: "by its size",
      parse: parseNumber,
    },
    { name: "tolerance", label: "Tolerance (ε)", usual: defaults.tolerance, parse: parseNumber },
    { name: "max_threads", label: "Most threads", usual: limits.usable_cpus, parse: parseNumber },
    {
      name: "chunks",
      label: "Chunks to try (elements)",
      usual: "such as 512, 4096",
      parse: parseList,
    },
    { name: "threads", label: "Threads to try", usual: "such as 1, 2", parse: parseList },
    { name: "seed", label: "Seed", usual: defaults.seed, parse: parseNumber },
  ].map((option) => ({ ...option, control: input(option.name, { placeholder: option.usual }) }));
  const cache = select("cache", ["warm", "cold"], defaults.cache);
  const exhaustive = h("input", { type: "checkbox", name: "exhaustive" });
  return {
    element: h(
      "details",
      {},
      h("summary", {}, "Options"),
      h(
        "div",
        "fields",
        typed.map(({ label, control }) => field(label, control)),
        field("Cache", cache),
      ),
      h("label", "check", exhaustive, "Exhaustive: time the whole grid"),
      h(
        "p",
        "hint",
        "Results tuned under another tolerance, cache mode or thread cap are kept apart from the plain ones.",
      ),
    ),
    /** @type {[string, Control][]} */
    controls: [
      ...typed.map(({ name, control }) => /** @type {[string, Control]} */ ([name, control])),
      ["cache", cache],
    ],
    value() {
      const given = typed.filter(({ control }) => control.value.trim() !== "");
      const entries = given.map(({ name, control, parse }) => [
        name,
        parse(control.value.trim(), name),
      ]);
      return { ...Object.fromEntries(entries), cache: cache.value, exhaustive: exhaustive.checked };
    },
  };
}

/**
 * @param {Kernels} kernels
 * @param {() => object[]} problems
 */
function workChoices(kernels, problems) {
  const choices = [
    {
      title: "Problems",
      hint: "Ops and shapes of your own",
      request: () => ({ problems: problems() }),
    },
    ...kernels.suites.map(({ name, problems: amount, seconds }) => ({
      title: `The ${name} suite`,
      hint: `${format.plural(amount, "problem")}, about ${format.duration(seconds)}`,
      request: () => ({ suite: name }),
    })),
    {
      title: "Stale results",
      hint: "Retune what is not valid here",
      request: () => ({ stale: true }),
    },
    {
      title: "Check for regressions",
      hint: "Re-time every stored result",
      request: () => ({ kind: "bench" }),
    },
  ];
  return choices.map((choice, index) => ({
    ...choice,
    radio: h("input", { type: "radio", name: "work", checked: index === 0 }),
  }));
}

/** @param {Kernels} kernels */
export function runForm(kernels) {
  const problems = problemList(kernels);
  const options = optionFields(kernels);
  const choices = workChoices(kernels, problems.value);
  const complaint = h("div", "region");
  const start = h("button", "button primary", icon("play"), "Start the run");

  async function submit() {
    const controls = new Map([...problems.controls(), ...options.controls]);
    controls.forEach((control) => showError(control, ""));
    fill(complaint);
    try {
      const work = choices.find(({ radio }) => radio.checked)?.request();
      await startAndOpenRun({ ...work, ...options.value() });
    } catch (error) {
      // "chunks[2]" belongs to the field "chunks", and "problems[0]" to that row's shape.
      const name = (error instanceof ApiError && error.field) || "";
      const control = controls.get(name.replace(/\[\d+\]$/, "")) ?? controls.get(`${name}.shape`);
      if (!control) {
        fill(complaint, notice("bad", messageOf(error)));
        return;
      }
      showError(control, messageOf(error).replace(`${name}: `, ""));
      control.closest("details")?.setAttribute("open", "");
      control.focus();
    }
  }

  const change = () => (problems.element.hidden = !choices[0].radio.checked);
  const tiles = choices.map(({ radio, title, hint }) =>
    h("label", "choice", radio, h("strong", {}, title), h("span", "hint", hint)),
  );
  const form = h(
    "form",
    "stack",
    h("fieldset", { change, "aria-label": "What to run" }, h("div", "choices", tiles)),
    problems.element,
    options.element,
    complaint,
    h("div", "row", start),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(start, submit);
  });
  return form;
}
