// The fields of the API's bodies that the dashboard reads. src/server/openapi.json describes them.
// Only the type checker loads this file.

/** @typedef {{chunk: number, threads: number, variant: string}} Config */
/** @typedef {{op: string, dtype: string, shape: string}} ProblemName */
/** @typedef {{tolerance: number, cache: string, max_threads: number}} Conditions */
/** @typedef {{total: number, offset: number, limit: number}} Page */
/** @typedef {{key: string, stored: string | null, current: string | null}} Difference */

/**
 * @typedef {object} ResultFields
 * @property {number} id
 * @property {"tune" | "bench" | "import"} kind
 * @property {boolean} current
 * @property {boolean} stale
 * @property {boolean} noisy
 * @property {boolean} regressed
 * @property {string} machine
 * @property {number | null} run
 * @property {number | null} problem
 * @property {number} bytes
 * @property {Config} config
 * @property {Config | null} default_config
 * @property {number} time_ns
 * @property {string | null} level
 * @property {string} created_at
 */
/**
 * @typedef {"time_low_ns" | "time_high_ns" | "default_time_ns" | "speedup" | "speedup_low" |
 *   "speedup_high" | "error" | "default_error" | "epsilon" | "gbps" | "default_gbps" |
 *   "limit_gbps" | "share" | "change" | "change_low" | "change_high"} Evidence
 */
/** @typedef {ProblemName & Conditions & ResultFields & Record<Evidence, number | null>} Result */

/**
 * @typedef {object} Trial
 * @property {Config} config
 * @property {boolean} is_default
 * @property {"winner" | "tied" | "slower" | "inaccurate" | "failed" | "skipped"} verdict
 * @property {string} reason
 * @property {number | null} error
 * @property {number | null} time_ns
 * @property {number[]} samples_ns
 */

/**
 * @typedef {ProblemName & {index: number, state: "pending" | "done" | "failed",
 *   message: string | null, trials: number, result: Result | null}} Problem
 */

/**
 * @typedef {Conditions & {budget_seconds: number, chunks: number[], threads: number[],
 *   seed: number, exhaustive: boolean}} Options
 */

/**
 * @typedef {object} Progress
 * @property {number} total
 * @property {number} done
 * @property {number} failed
 * @property {number} regressed
 * @property {number} fraction
 * @property {number | null} eta_seconds
 * @property {string | null} phase
 * @property {(ProblemName & {index: number}) | null} current
 */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {"tune" | "bench"} kind
 * @property {"queued" | "running" | "done" | "failed" | "cancelled"} state
 * @property {"daemon" | "command" | "push"} origin
 * @property {string} machine
 * @property {string | null} suite
 * @property {string | null} shard
 * @property {Options} options
 * @property {string | null} message
 * @property {string} created_at
 * @property {string | null} started_at
 * @property {string | null} finished_at
 * @property {number} trials
 * @property {Progress} progress
 */

/**
 * @typedef {object} TopologyNode
 * @property {string} type
 * @property {number | null} parent
 * @property {number} index
 * @property {number | null} kind
 * @property {boolean} usable
 * @property {number} bytes
 */

/** @typedef {{level: string, bytes: number, count: number, usable_bytes: number}} CacheLevel */
/** @typedef {{level: string, threads: number, bytes: number, gbps: number}} Bandwidth */

/**
 * @typedef {object} Hardware
 * @property {string} cpu_model
 * @property {string} isa
 * @property {boolean} simulated
 * @property {number} packages
 * @property {number} numa_nodes
 * @property {number} cores
 * @property {number} pus
 * @property {number} memory_bytes
 * @property {number | null} cpu_quota
 * @property {number} usable_cpus
 * @property {CacheLevel[]} caches
 * @property {{name: string}[]} core_kinds
 * @property {TopologyNode[]} topology
 */

/**
 * @typedef {object} MachineSummary
 * @property {string} fingerprint
 * @property {boolean} local
 * @property {Record<string, string>} validators
 * @property {Difference[]} differences
 * @property {number} results
 */
/** @typedef {MachineSummary & {hardware: Hardware | null, bandwidth: Bandwidth[]}} Machine */
/** @typedef {{same_config: boolean, result: Result, other: Result}} Pair */

/**
 * @typedef {object} Kernels
 * @property {{name: string, dtypes: string[]}[]} ops
 * @property {{name: string}[]} dtypes
 * @property {{name: string, dtype: string}[]} plugins
 * @property {{name: string, problems: number, seconds: number}[]} suites
 * @property {Options} defaults
 * @property {{usable_cpus: number, max_import_bytes: number}} limits
 */

/**
 * @typedef {object} Imported
 * @property {number} results
 * @property {number} added
 * @property {number} replaced
 * @property {number} kept_as_history
 * @property {number} unchanged
 * @property {{fingerprint: string, local: boolean, differences: Difference[]}[]} machines
 */

export {};
