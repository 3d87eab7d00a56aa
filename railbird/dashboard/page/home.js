// The first page: how much there is, and the way into it.

import { fill, h } from "/shared/dom.js";
import { get, onRecords } from "./api.js";
import { firstSteps, grid, handList, heading, panel, playerLink, statColumns, tile } from "./parts.js";
import { count, percent } from "./words.js";

const STORED_AFTER_MS = 700;

export async function render({ summary, signal }) {
  const page = h("div.stack");
  async function refresh({ hands: { verified, partial }, redis, problems }) {
    const [hands, players, tables] = await Promise.all([
      get("/hands", { limit: 8, status: verified ? "verified" : null }), get("/players", { limit: 8 }), redis ? get("/tables", { limit: 500 }) : null]);
    const more = (href, text) => h("a.more", { href }, text);
    fill(page, heading("Overview"),
      redis && problems.map((problem) => h("p.trouble", {}, problem)),
      !hands.length ? firstSteps() : [
        h("div.tiles", {},
          tile("Verified hands", count(verified), `${percent(verified / (verified + partial), 1)} of all`),
          tile("Doubtful hands", count(partial), partial ? more("/doubts", "See why") : "Every hand is proved"),
          tile("Tables watched", tables ? count(tables.length) : "–", tables ? more("/tables", "Watch them") : problems[0].replaceAll("`", ""))),
        panel("Latest hands", more("/hands", "All hands"), handList(hands)),
        panel("Most seen players", more("/players", "All players"),
          grid([["Player", (row) => playerLink(row.name, row.site, "opens")], ...statColumns()], players)),
      ]);
  }
  await refresh(summary);
  let timer;
  if (summary.redis) {
    onRecords(["hand"], signal, () => {
      timer ??= setTimeout(async () => { timer = null; await refresh(await get("/summary")); }, STORED_AFTER_MS);
    });
  }
  return page;
}
