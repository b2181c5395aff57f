// How a machine is named and summed up.
import { h } from "../core/dom.js";
import * as format from "../core/format.js";
import { href } from "../core/router.js";
import { badge } from "./parts.js";

/** @typedef {import("../core/types.js").MachineSummary} MachineSummary */

/** @param {MachineSummary} machine */
export function machineName({ validators }) {
  const model = validators.CPU_MODEL ?? "unknown";
  return model === "unknown" ? "Unknown CPU" : model;
}

/** @param {string} fingerprint */
export const shortFingerprint = (fingerprint) => fingerprint.slice(0, 7);

/** @param {string} fingerprint */
export function machineLink(fingerprint) {
  return h(
    "a",
    { href: `#/machines/${fingerprint}`, title: fingerprint },
    h("code", {}, shortFingerprint(fingerprint)),
  );
}

/**
 * Names the validators in which a machine differs from this one, and leads to their values.
 * @param {Pick<MachineSummary, "fingerprint" | "differences">} machine
 */
export function differencesLink({ fingerprint, differences }) {
  const keys = differences.map(({ key }) => key).join(", ");
  return h("a", { href: href("/compare", { other: fingerprint }) }, keys);
}

/** @param {MachineSummary} machine */
export const localBadge = ({ local }) => local && badge("this machine", "good");

/**
 * @param {MachineSummary[]} machines
 * @returns {[string, string][]}
 */
export function machineChoices(machines) {
  return machines.map((machine) => [
    machine.fingerprint,
    `${machine.local ? "This machine" : shortFingerprint(machine.fingerprint)} · ${machineName(machine)}`,
  ]);
}

/** @param {import("../core/types.js").Hardware} hardware */
export function hardwareLine(hardware) {
  const { packages, cores, pus, usable_cpus: usable } = hardware;
  return [
    hardware.isa,
    packages > 1 && format.plural(packages, "package"),
    format.plural(cores, "core"),
    format.plural(pus, "PU") + (usable < pus ? ` (${usable} usable)` : ""),
    ...hardware.caches.map((cache) => `${cache.level}\u00a0${format.bytes(cache.bytes)}`),
    hardware.memory_bytes > 0 && `${format.bytes(hardware.memory_bytes)} of memory`,
    hardware.simulated && "simulated topology",
  ]
    .filter(Boolean)
    .join(" · ");
}
