// The pipeline: its stages, tables, processes, failed jobs and log.

import { fill, h, plural } from "/shared/dom.js";
import { address, every, poll, send } from "./api.js";
import { badge, grid, heading, panel, troubles, withoutRedis } from "./parts.js";
import { capital, count, percent, when } from "./words.js";

const STAGES = {
  capture: ["Capture", "frames"], ocr: ["Read", "frames"], reduce: ["Prove", "frames"], analytics: ["Store", "records"],
};
const RATE_OVER = 5;  // readings
const LOG_LINES = 200;

export async function render({ query, summary, signal }) {
  if (!summary.redis) return [heading("Pipeline"), withoutRedis(summary, "The pipeline")];
  const [trouble, flow, tables, processes, failed] = Array.from({ length: 5 }, () => h("div.stack"));
  const latency = h("span.muted");
  const readings = [];
  let failedIds;

  async function refresh() {
    const overview = await poll("/pipeline");
    const { status, flow: now } = overview;
    readings.push(now);
    if (readings.length > RATE_OVER) readings.shift();
    latency.textContent = now.latency_ms == null ? "" : `From a frame to its record: ${count(now.latency_ms)} ms`;
    fill(trouble, status.healthy ? h("p.fine", {}, `All is well: ${plural(status.workers, "worker")}, ${plural(status.tables.length, "table")}.`)
      : troubles(status.problems));
    fill(flow, h("ol.flow", {}, now.stages.map((stage, place) => stageBox(stage, now.time_ms, readings[0], place))));
    fill(tables, panel("Tables", status.tables.length ? tableList(status.tables) : h("p.muted", {}, "None is being watched.")));
    fill(processes, panel("Agents and workers", grid([
      ["Process", (one) => [capital(one.role), one.name && ` ${one.name}`]], ["Machine", (one) => [one.machine, h("span.muted", {}, ` ${one.pid}`)]],
      ["Last heard", ({ state, silent_seconds: seconds }) => (state === "alive" ? `${seconds} s ago` : badge(state === "silent" ? `silent for ${seconds} s` : state, "partial")), "number"],
    ], overview.processes)));
    if (failedIds !== (failedIds = overview.failures.map((job) => job.id + job.time).join())) {
      fill(failed, overview.failures.length > 0 && panel("Failed jobs", overview.failures.map((job) => failure(job, refresh))));
    }
  }

  const [log] = await Promise.all([logPanel(query, signal), refresh()]);
  every(1000, signal, refresh, (error) => fill(trouble, troubles([error.message])));
  return [heading("Pipeline", latency), trouble, flow, failed, h("div.columns", {}, tables, processes), log];
}

function stageBox({ stage, done, waiting, lag_ms: lag }, now, earlier, place) {
  const [title, unit] = STAGES[stage];
  const rate = now > earlier.time_ms ? (1000 * Math.max(0, done - earlier.stages[place].done)) / (now - earlier.time_ms) : null;
  return h(`li.tile.${lag > 5000 ? "behind" : ""}`, {}, h("h3", {}, title),
    h("strong", {}, rate?.toFixed(1) ?? "–", h("small", {}, ` ${unit}/s`)),
    h("span.muted", {}, waiting ? `${count(waiting)} waiting, ${(lag / 1000).toFixed(1)} s behind` : `${count(done)} in all`));
}

const tableList = (tables) => grid([
  ["Table", (table) => [h("div.clip", {}, table.name), table.sight !== "visible" && badge(table.sight, "partial")]],
  ["Hands", (table) => count(table.verified + table.partial), "number"],
  ["Verified", ({ verified, partial }) => percent(verified + partial ? verified / (verified + partial) : null), "number"],
  ["Unreadable", (table) => h("span", { title: table.unreadable_fields.join(", ") }, `${table.unreadable_fields.length} of ${table.fields}`), "number"],
], tables);

const failure = (job, refresh) => h("div.entry", {},
  h("details", {}, h("summary", {}, job.cause, h("span.muted", {}, ` ${job.job} · ${when(job.time)}`)), h("pre", {}, job.traceback)),
  h("button", { type: "button", onclick: () => send("POST", `/jobs/${encodeURIComponent(job.id)}/retry`).then(refresh) }, "Retry"));

async function logPanel(query, signal) {
  const lines = h("ol.events");
  const filters = Object.fromEntries(["level", "machine", "table", "hand"].map((name) => [name, query.get(name) ?? ""]));
  let events = [];

  async function follow() {
    const asked = JSON.stringify(filters);
    const after = events[0]?.id;
    const news = await poll("/logs", { ...filters, after, limit: LOG_LINES });
    if (asked !== JSON.stringify(filters) || after !== events[0]?.id || (after && !news.length)) return;
    events = [...news, ...events].slice(0, LOG_LINES);
    fill(lines, events.length ? events.toSorted((a, b) => b.time_ms - a.time_ms).map(logLine) : h("li.muted", {}, "No event matches."));
  }

  function oninput({ target }) {
    filters[target.name] = target.value;
    history.replaceState(null, "", address("/pipeline", filters));
    events = [];
    follow();
  }

  await follow();
  every(1000, signal, follow);
  return panel("Log", h("div.filters", { oninput },
    h("select", { name: "level", ariaLabel: "Level" }, Object.entries({ "": "Every level", warning: "Warnings and errors", error: "Errors" })
      .map(([value, text]) => h("option", { value, selected: value === filters.level }, text))),
    ["machine", "table", "hand"].map((name) => h("input", { name, type: "search", value: filters[name], placeholder: capital(name), ariaLabel: capital(name) }))),
  lines);
}

const logLine = ({ time_ms: time, level, event, process, machine, details }) => h("li", { dataset: { level } },
  h("time.muted", {}, new Date(time).toLocaleTimeString()), h("span.muted.clip", {}, `${process} · ${machine}`),
  h("span.prose", {}, h("b", {}, event), Object.entries(details).filter(([key]) => key !== "stream")
    .map(([key, value]) => [h("span.muted", {}, ` ${key} `), value])));
