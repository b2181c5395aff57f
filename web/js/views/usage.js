// The curl line and the C code that use a result.
import { h } from "../core/dom.js";
import { withQuery } from "../core/router.js";
import { card } from "../ui/parts.js";
import { unusualConditions } from "../ui/result-cells.js";
import { snippet } from "../ui/snippet.js";

/** @typedef {import("../core/types.js").Result} Result */
/** @typedef {import("../core/types.js").Kernels} Kernels */

/**
 * The outputs that an op's function takes, and its arguments between the array and the config.
 * @param {Result} result
 */
function signature({ op, dtype }) {
  const real = dtype === "f64" ? "double" : "float";
  switch (op) {
    case "var_mean":
      return [`${real} *var, ${real} *mean`, "/* correction */ 1, var, mean"];
    case "group_norm":
      return ["void *out", "/* groups */ 1, NULL, NULL, 1e-5, out"];
    case "argmin":
    case "argmax":
      return ["int64_t *out", "out"];
    default:
      return [`${real} *out`, "out"];
  }
}

/**
 * @param {Result} result
 * @param {boolean} builtIn a plug-in has no function in the library
 */
function cCode(result, builtIn) {
  const { chunk, threads, variant } = result.config;
  const fields = `.chunk = ${chunk}, .threads = ${threads}, .variant = ${JSON.stringify(variant)}`;
  const config = `redtune_config config = {${fields}};`;
  if (!builtIn) {
    return `#include <redtune.h>\n\n/* What to run ${result.op} with. */\nconst ${config}\n`;
  }
  const [outputs, middle] = signature(result);
  return `#include <redtune.h>

redtune_status reduce(const void *data, ${outputs})
{
    redtune_array x = {data, REDTUNE_${result.dtype.toUpperCase()}, ${result.shape.replaceAll("x", ", ")}};
    ${config}
    return redtune_${result.op}(x, ${middle}, &config);
}
`;
}

/**
 * @param {Result} result
 * @param {Kernels} kernels
 */
export function usageCard(result, kernels) {
  const { op, dtype, shape } = result;
  const query = {
    op,
    dtype,
    shape,
    machine: result.stale ? result.machine : null,
    ...unusualConditions(result, kernels.defaults),
  };
  const url = new URL(withQuery("v1/best", query), location.href);
  const builtIn = kernels.ops.some(({ name }) => name === op);
  return card(
    { id: "usage", title: "Use this result" },
    h("p", "muted", "Ask the daemon. If its reads are private, add the token as a Bearer header."),
    snippet("the curl line", `curl '${url.href.replaceAll("'", "%27")}'`),
    h(
      "p",
      "muted",
      "Or pass the config in C.",
      builtIn && [
        " With a ",
        h("a", { href: "#/data" }, "results file"),
        " in ",
        h("code", {}, "$REDTUNE_RESULTS"),
        ", pass NULL instead.",
      ],
    ),
    snippet("the C code", cCode(result, builtIn)),
  );
}
