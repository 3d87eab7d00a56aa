// Shows the page that the address names, and keeps the header up to date.

import { byId, fill, h } from "/shared/dom.js";
import { every, get, setRouter, toast } from "./api.js";
import { notice } from "./parts.js";

const PAGES = {
  "/": "home", "/tables": "tables", "/players": "players", "/player": "player",
  "/hands": "hands", "/hand": "hand", "/doubts": "doubts", "/pipeline": "pipeline",
};
let visit = new AbortController();

async function refreshSummary() {
  const summary = await get("/summary");
  const trouble = summary.problems.length;
  Object.assign(byId("health"), {
    textContent: !summary.redis ? "Stored data only" : trouble ? "Needs attention" : "Running",
    title: summary.problems.join("\n"),
  });
  byId("health").dataset.state = !summary.redis ? "off" : trouble ? "trouble" : "good";
  Object.assign(byId("doubts"), { textContent: summary.hands.partial, hidden: !summary.hands.partial });
  return summary;
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const path = location.pathname;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = [link.pathname, link.dataset.also].includes(path) ? "page" : null;
  }
  byId("page").ariaBusy = "true";
  let content;
  try {
    const [{ render }, summary] = await Promise.all([import(`./${PAGES[path]}.js`), refreshSummary()]);
    content = await render({ query: new URLSearchParams(location.search), signal, summary });
  } catch (error) {
    content = notice("This page cannot be shown", error.message, h("a", { href: path }, "Start again"));
  }
  if (signal.aborted) return;
  fill(byId("page"), content);
  byId("page").ariaBusy = "false";
  document.title = [document.querySelector("main h1")?.textContent, "Railbird"].filter(Boolean).join(" · ");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]") ?? (!event.target.closest("button") && event.target.closest("tr")?.querySelector("a.opens"));
  if (!link || !(link.pathname in PAGES) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (getSelection().toString()) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  show().then(() => scrollTo(0, 0));
});
addEventListener("popstate", show);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(event.reason.message);
});

setRouter(show);
await show();
every(5000, new AbortController().signal, refreshSummary, () => {
  byId("health").textContent = "Disconnected";
  byId("health").dataset.state = "trouble";
});
