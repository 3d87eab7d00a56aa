// The last step: try the profile on the recording, and save it.

import { button, h, plural } from "/shared/dom.js";
import { whileBusy } from "./server.js";
import { ask, edit, goToField, show, state } from "./state.js";

const LISTED = 8;
const SUSPECTS = 3;

let trial = null;
let saved = null;

const fingerprint = () => JSON.stringify({ ...state.draft, name: "", site: "" });

export function saveStep() {
  const onsubmit = (event) => {
    event.preventDefault();
    save({ replace: false, anyway: false });
  };
  return [
    h("h2", {}, "Try it and save"),
    h("p", {}, "A hand is verified when the rules of poker explain all that was read."),
    button(trial ? "Try it again" : "Try it on the recording", tryOut, { id: "try" }),
    trial && results(),
    h("form.stack", { onsubmit },
      setting("site", "The client’s name, as hands will show it"),
      setting("name", "The profile’s name, if another (such as club-6-max)"),
      h("button.primary", { id: "save" }, "Save the profile")),
    saved?.draft === JSON.stringify(state.draft) && outcome(),
  ];
}

const setting = (key, text) =>
  h("label.setting", {},
    h("span.muted", {}, text),
    h("input", {
      id: key, value: state.draft[key], required: key === "site", maxLength: 40, autocomplete: "off",
      oninput: (event) => edit((draft) => (draft[key] = event.target.value), false),
    }));

async function tryOut() {
  const answer = await whileBusy("Reading the recording…", () => ask("trial"), { canStop: true });
  trial = answer && { ...answer, of: fingerprint() };
  show();
}

function results() {
  const { report, titles } = trial;
  const failing = report.fields.filter((result) => result.fails);
  const partial = report.hands.filter((hand) => hand.problems.length);
  const finding = (text, onclick) => h("div.finding", {}, h("span", {}, text), onclick && button("Show", onclick, { id: "" }));
  const why = ({ unreadable, contradicted }) =>
    contradicted ? `contradicted in ${plural(contradicted, "hand")}` : `unreadable ${Math.round(100 * unreadable)}% of the time`;
  return h("section.card.stack", { ariaLabel: "Result" },
    h(`p.score.${report.verified && !report.partial ? "good" : ""}`, {}, headline(report, trial.stopped)),
    h("p.muted", {},
      `The table was found in ${report.frames_with_table} of ${plural(report.frames, "frame")}.`,
      trial.stopped && report.hands.length > 0 && " You stopped it there.",
      report.ends_in_a_hand && report.hands.length > 0 && " A last, unfinished hand is not counted.",
      trial.of !== fingerprint() && " The profile has changed since."),
    partial.slice(0, LISTED).map((hand) =>
      finding(trouble(hand), hand.doubt_ms !== null && (() => showMoment(hand, titles)))),
    failing.slice(0, LISTED).map((result) =>
      finding(`${titles[result.field]}, ${why(result)}`, () => goToField(result.field))));
}

function headline({ frames_with_table: found, hands, verified, ends_in_a_hand: isCutOff }, stopped) {
  if (hands.length) return `${verified} of ${plural(hands.length, "hand")} verified`;
  if (stopped) return "Stopped before the first hand had ended. Let it run for longer.";
  if (!found) return "The table was not found. Check its area and its seats.";
  return isCutOff ? "The recording ends before its first hand does." : "No hand was played through. Only a video can show that.";
}

const clock = (ms) => `${Math.floor(ms / 60000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;

const trouble = ({ hand_id: id, doubt_ms: time, problems }) =>
  `${id ? `Hand ${id}` : "A hand"}${time === null ? "" : ` at ${clock(time)}`}: ${problems[0]}`;

async function showMoment(hand, titles) {
  const frame = await whileBusy("Finding that moment…", () => ask("moment", { time_ms: hand.doubt_ms }));
  if (frame === undefined) return;
  const suspects = hand.suspects.slice(0, SUSPECTS).map((field) => titles[field]);
  const text = trouble(hand).replace(/\.?$/, ".") + (suspects.length ? ` Look at: ${suspects.join("; ")}.` : "");
  state.editor.frames = frame + 1;
  state.finding = { frame, text };
  if (suspects.length) goToField(hand.suspects[0], frame);
  else show({ frame });
}

async function save(how) {
  const doubts = how.anyway ? saved.doubts : null;
  const answer = await whileBusy("Trying it, then saving…", () => ask("save", how), { canStop: !how.anyway });
  saved = answer && { ...answer, how, doubts: doubts ?? answer.doubts, draft: JSON.stringify(state.draft) };
  show();
  document.querySelector("#outcome")?.scrollIntoView();
}

function outcome() {
  const { name, folder, doubts, how, report } = saved;
  const card = (...parts) => h("section.card.stack", { id: "outcome", role: "status" }, parts);
  const reasons = doubts.map((doubt) => h("p", {}, doubt));
  if (!folder && !doubts.length) {
    return card(h("p", {}, `You have a profile called ${name} already.`), button("Replace it", () => save({ ...how, replace: true })));
  }
  if (!folder) {
    return card(h("p.score", {}, "Not saved"), reasons,
      h("p.muted", {}, "Your work here is kept. If you save it, it takes the place of what Railbird learned of this table."),
      button("Save it all the same", () => save({ ...how, anyway: true })));
  }
  return card(
    doubts.length
      ? [h("p.score", {}, `Saved as ${name}, but it may not work`), reasons]
      : [
        h(`p.score.${report.partial ? "" : "good"}`, {}, `Saved as ${name}`),
        h("p", {}, `${headline(report)}.`, report.partial > 0 && " Try it on the recording to see why not all."),
        h("p", {}, "Its tables are now recognised by ", h("code", {}, "railbird replay"), " and ",
          h("code", {}, "railbird capture"), ". To share it: ", h("code", {}, `railbird profile pack ${name}`)),
      ],
    h("code.muted", {}, folder));
}
