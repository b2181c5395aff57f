// A machine as nested boxes, in the manner of lstopo. Neighbouring cores with equal private caches
// share one bar for each level ("8 × L2"), which keeps hundreds of PUs on a screen or two.
import { groupBy } from "../core/collections.js";
import { classes, h } from "../core/dom.js";
import * as format from "../core/format.js";

/** @typedef {import("../core/types.js").TopologyNode & {children: Box[]}} Box */
/** @typedef {{caches: Box[], core: Box}} PrivateChain a core under the caches that only it uses */

// In pixels.
const PU_WIDTH = 26;
const CORE_PADDING = 8;
const BOX_WIDTHS = { small: 150, medium: 290 };

/** @param {import("../core/types.js").TopologyNode[]} nodes each before its children */
function buildTree(nodes) {
  /** @type {Box[]} */
  const boxes = nodes.map((node) => ({ ...node, children: [] }));
  for (const box of boxes.slice(1)) boxes[box.parent ?? 0].children.push(box);
  return boxes[0];
}

/** @param {Box} box */
const isCache = (box) => /^L\d/.test(box.type);

/**
 * @param {Box} box
 * @returns {Box[]}
 */
const pusOf = (box) => (box.type === "PU" ? [box] : box.children.flatMap(pusOf));

/** @param {Box} box */
const label = ({ type, bytes }) => (bytes ? `${type} · ${format.bytes(bytes)}` : type);

/**
 * @param {Box} box
 * @returns {PrivateChain | null}
 */
function privateChain(box) {
  if (box.type === "Core" || box.type === "PU") return { caches: [], core: box };
  const below = isCache(box) && box.children.length === 1 ? privateChain(box.children[0]) : null;
  return below && { caches: [box, ...below.caches], core: below.core };
}

/** @param {Box} core */
function coreTile(core) {
  const pus = pusOf(core).map(({ index, usable }) =>
    h(
      "span",
      {
        class: classes("pu", !usable && "barred"),
        title: `PU ${index}${usable ? "" : ", not usable"}`,
      },
      index,
    ),
  );
  return h("div", "core", core.type === "Core" && `Core ${core.index}`, h("div", "pus", pus));
}

/**
 * @param {PrivateChain[]} chains all alike
 * @param {string[]} kinds the names of the kinds of core, if there are several
 */
function coreGroup(chains, kinds) {
  const { caches, core } = chains[0];
  const times = chains.length > 1 ? `${chains.length} × ` : "";
  const width = Math.max(2, pusOf(core).length) * PU_WIDTH + CORE_PADDING;
  return h(
    "div",
    { class: "box", style: { "flex-basis": `${Math.min(chains.length, 8) * (width + 4)}px` } },
    caches.map((cache) => h("div", "bar", times, label(cache))),
    h(
      "div",
      { class: "cores", style: { "--width": `${width}px` } },
      chains.map((chain) => coreTile(chain.core)),
    ),
    core.kind !== null && kinds.length > 0 && h("div", "hint", kinds[core.kind]),
  );
}

/**
 * The least width of a box. A large one takes a row of its own.
 * @param {number} pus
 */
function boxWidth(pus) {
  return pus > 32 ? "100%" : `${pus > 4 ? BOX_WIDTHS.medium : BOX_WIDTHS.small}px`;
}

/**
 * @param {Box} parent
 * @param {string[]} kinds
 */
function contents(parent, kinds) {
  const memory = parent.children.filter((box) => box.type === "NUMANode");
  const others = parent.children.filter((box) => box.type !== "NUMANode");
  const chains = others.flatMap((box) => privateChain(box) ?? []);
  const nested = others.filter((box) => !privateChain(box));
  const alike = groupBy(chains, ({ caches, core }) =>
    [core.kind, pusOf(core).length, caches.map(label)].join(),
  );
  // Equal siblings sit in a grid, so that a short last row is not stretched.
  const sizes = new Set(nested.map((box) => pusOf(box).length));
  const regular = chains.length === 0 && sizes.size === 1;

  return [
    memory.map((node) =>
      h("div", "bar memory", label({ ...node, type: `NUMA node ${node.index}` })),
    ),
    others.length > 0 &&
      h(
        "div",
        {
          class: classes("boxes", regular && "alike"),
          style: { "--width": boxWidth(Math.max(...sizes)) },
        },
        [...alike.values()].map((group) => coreGroup(group, kinds)),
        nested.map((box) => drawBox(box, kinds)),
      ),
  ];
}

/**
 * @param {Box} box
 * @param {string[]} kinds
 * @returns {HTMLElement}
 */
function drawBox(box, kinds) {
  if (isCache(box)) {
    return h("div", "box shared", h("div", "bar", label(box)), contents(box, kinds));
  }
  const title = box.type === "Machine" ? box.type : `${box.type} ${box.index}`;
  return h("div", "box framed", h("div", "box-title", title), contents(box, kinds));
}

/**
 * @param {import("../core/types.js").TopologyNode[]} nodes
 * @param {{name: string}[]} coreKinds
 */
export function topology(nodes, coreKinds) {
  const root = buildTree(nodes);
  const kinds = coreKinds.length > 1 ? coreKinds.map((kind) => kind.name) : [];
  /** @type {(style: string, sample: string, text: string) => Node} */
  const entry = (style, sample, text) => h("li", {}, h("span", style, sample), text);
  return h(
    "figure",
    { class: "topology", style: { "--pus": pusOf(root).length } },
    drawBox(root, kinds),
    h(
      "ul",
      "legend",
      entry("bar memory", "", "Memory"),
      entry("bar", "", "Data cache"),
      entry("pu", "0", "PU, by the system’s number"),
      nodes.some((node) => node.type === "PU" && !node.usable) &&
        entry("pu barred", "0", "Outside the daemon’s CPU set"),
    ),
  );
}
