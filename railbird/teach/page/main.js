// The steps, what is still to do, and the keyboard.

import { button, byId, fill, h } from "/shared/dom.js";
import { saveStep } from "./finish.js";
import { GROUPS, readingsStep } from "./gallery.js";
import { infer, middleStep, removeChosen, seatsStep, tableStep } from "./placing.js";
import { refreshReadings } from "./readings.js";
import { rulesStep } from "./rules.js";
import { isBusy, request } from "./server.js";
import { drawStage, markUnreadable, nudge, stepFrame, toggleZoom } from "./stage.js";
import { history, keepHistory, on, redo, show, state, undo } from "./state.js";

const STEPS = {
  table: ["Table", tableStep],
  seats: ["Seats", seatsStep],
  middle: ["Middle", middleStep],
  readings: ["Readings", readingsStep],
  rules: ["Rules", rulesStep],
  save: ["Try and save", saveStep],
};
const KEYS = {
  ",": () => stepFrame(-1),
  ".": () => stepFrame(1),
  z: toggleZoom,
  Delete: removeChosen,
  Backspace: removeChosen,
  Escape: () => show({ field: null, placing: false }),
};

/** The general reader needs no pictures named. */
const steps = () => Object.fromEntries(Object.entries(STEPS).filter(([name]) => name !== "readings" || !state.draft.floating));

function go(step, { seat: number, group } = {}) {
  const seat = step === "seats" ? Math.max(0, state.review.numbers.indexOf(number ?? 1)) : null;
  show({ step, seat, field: null, placing: false, group: group ?? state.group });
}

/** The next group of readings, or else the next step. */
function following() {
  const after = (table, key) => Object.keys(table)[Object.keys(table).indexOf(key) + 1];
  const group = state.step === "readings" && after(GROUPS, state.group);
  const step = after(steps(), state.step);
  if (group) return [GROUPS[group][0], () => show({ group })];
  return step && [STEPS[step][0], () => go(step, { group: "cards" })];
}

function draw() {
  if (!steps()[state.step]) state.step = "table";
  const { step } = state;
  byId("viewer").hidden = step === "readings";
  byId("gallery").hidden = step !== "readings";
  drawStage();
  fill(byId("steps"), Object.entries(steps()).map(([name, [title]]) =>
    button(title, () => go(name), { id: `step-${name}`, className: "quiet", ariaCurrent: name === step ? "step" : null })));
  fill(byId("panel"), STEPS[step][1]());
  byId("tools")?.scrollIntoView({ block: "nearest" });
  const [title, onclick] = following() ?? [];
  Object.assign(byId("next"), { hidden: !title, textContent: `Next: ${title}`, onclick });
  drawStatus();
}

function drawStatus() {
  const { todo } = state.review;
  refreshReadings();
  markUnreadable();
  byId("undo").disabled = !history.past.length;
  byId("redo").disabled = !history.future.length;
  for (const step of Object.keys(STEPS)) {
    byId(`step-${step}`)?.classList.toggle("wanting", todo.some((item) => item.step === step));
  }
  fill(byId("todo"),
    h("h3", {}, todo.length ? "Still to do" : "Nothing is missing"),
    todo.map((item) => button(item.text, () => go(item.step, item), { className: "quiet" })));
}

document.onkeydown = (event) => {
  if (isBusy() || event.target.matches("select, input:not([type=checkbox], [type=range])")) return;
  if (event.ctrlKey || event.metaKey) {
    const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
    if (!action) return;
    action();
  } else if (KEYS[event.key]) {
    KEYS[event.key]();
  } else if (event.target.type === "range" || !nudge(event)) {
    return;
  }
  event.preventDefault();
};

byId("undo").onclick = undo;
byId("redo").onclick = redo;
on("view", draw);
on("readings", drawStatus);

const editor = await request("editor");
const place = JSON.parse(sessionStorage.getItem("place")) ?? { step: "table", frame: editor.frames >> 2 };
const step = editor.draft.is_proposed ? place.step : "table";
keepHistory(editor.id);
show({ editor, draft: editor.draft, step, seat: step === "seats" ? 0 : null, frame: Math.min(place.frame, editor.frames - 1) });
if (!editor.draft.is_proposed) {
  await infer();
  history.past.length = history.future.length = 0;
  show();
}
