// The last step: try the profile on the recording, and save it.

import { button, h, plural } from "/shared/dom.js";
import { whileBusy } from "./server.js";
import { ask, edit, goToField, show, state } from "./state.js";

const LISTED = 8;

let trial = null;
let saved = null;

const fingerprint = () => JSON.stringify({ ...state.draft, name: "", site: "" });

export function saveStep() {
  const onsubmit = (event) => {
    event.preventDefault();
    save(false);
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
    h(`p.score.${report.verified && !report.partial ? "good" : ""}`, {}, headline(report)),
    h("p.muted", {},
      `The table was found in ${report.frames_with_table} of ${plural(report.frames, "frame")}.`,
      report.ends_in_a_hand && report.hands.length > 0 && " A last, unfinished hand is not counted.",
      trial.of !== fingerprint() && " The profile has changed since."),
    partial.slice(0, LISTED).map((hand) =>
      finding(`Hand ${hand.hand_id ?? ""}: ${hand.problems[0]}`, hand.doubt_ms !== null && (() => showMoment(hand.doubt_ms)))),
    failing.slice(0, LISTED).map((result) =>
      finding(`${titles[result.field]}, ${why(result)}`, () => goToField(result.field))));
}

function headline({ frames_with_table: found, hands, verified }) {
  if (!found) return "The table was not found. Check its area in the first step.";
  if (!hands.length) return "No hand was played through. Only a video can show that.";
  return `${verified} of ${plural(hands.length, "hand")} verified`;
}

async function showMoment(time) {
  const frame = await whileBusy("Finding that moment…", () => ask("moment", { time_ms: time }));
  if (frame === undefined) return;
  state.editor.frames = frame + 1;
  show({ frame });
}

async function save(replace) {
  const answer = await whileBusy("Saving…", () => ask("save", { replace }));
  saved = answer && { ...answer, draft: JSON.stringify(state.draft) };
  show();
  document.querySelector("#outcome")?.scrollIntoView();
}

function outcome() {
  const { name, folder } = saved;
  return h("section.card.stack", { id: "outcome", role: "status" },
    folder
      ? [
        h("p.score.good", {}, `Saved as ${name}`),
        state.review.todo.length > 0 && h("p", {}, "It is not finished: see what is still to do. A finished profile that fits the same table is used first."),
        h("p", {}, "Its tables are now recognised by ", h("code", {}, "railbird replay"), " and ",
          h("code", {}, "railbird capture"), ". To share it: ", h("code", {}, `railbird profile pack ${name}`)),
        h("code.muted", {}, folder),
      ]
      : [h("p", {}, `You have a profile called ${name} already.`), button("Replace it", () => save(true))]);
}
