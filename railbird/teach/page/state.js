// The draft, what is chosen of it, its history, and what the server reads with it.

import { enqueue, isBusy, whileBusy } from "./server.js";

export const state = {
  editor: null,
  draft: null,
  step: "table",
  frame: 0,
  seat: null, // an index into the draft's seats; null for the middle of the table
  field: null, // null for the whole seat
  placing: false, // the next press on the picture says where the chosen boxes go
  group: "cards",
  finding: null, // what went wrong in one frame: { frame, text }
  review: { numbers: [], readings: {}, todo: [] },
};
export const history = { past: [], future: [] };

const MOST_REMEMBERED = 200;

/** Take up the history that this tab had before a reload, and keep it for the next. */
export function keepHistory(id) {
  const kept = JSON.parse(sessionStorage.getItem("history"));
  if (kept?.id === id) Object.assign(history, { past: kept.past, future: kept.future });
  addEventListener("pagehide", () => {
    for (let most = MOST_REMEMBERED; most; most >>= 1) {
      try {
        const [past, future] = [history.past.slice(-most), history.future.slice(-most)];
        return sessionStorage.setItem("history", JSON.stringify({ id, past, future }));
      } catch {
        sessionStorage.removeItem("history"); // too large for the browser
      }
    }
  });
}

const events = new EventTarget();
let isReviewWaiting = false;

/** "view": everything is to be drawn again. "readings": only what the server has read. */
export const on = (name, listener) => events.addEventListener(name, listener);
const announce = (name) => events.dispatchEvent(new Event(name));

export function show(changes = {}) {
  const moved = "frame" in changes;
  if (moved && changes.frame !== state.frame) state.review.readings = {}; // those of another frame would mislead
  Object.assign(state, changes);
  if (!state.draft.seats[state.seat]) state.seat = null;
  if (!boxesAt(state.seat)[state.field]) Object.assign(state, { field: null });
  const { step, frame } = state;
  sessionStorage.setItem("place", JSON.stringify({ step, frame }));
  announce("view");
  if (moved) review();
}

export const boxesAt = (seat) => (seat === null ? state.draft.centre : state.draft.seats[seat]);
export const wordingAt = (seat) =>
  state.editor.wordings[state.draft.floating ? "floating" : "fixed"][seat === null ? "table" : "seat"];
export const numberOf = (seat) => state.review.numbers[seat] ?? seat + 1;
/** The server's name for a box. To it, the backs are a card without an index. */
export const keyOf = (seat, field) => (seat === null ? field : `${numberOf(seat)}.${field === "backs" ? "card" : field}`);

/** Choose a field by the server's name for it, such as `3.stack`. */
export function goToField(key, frame = state.frame) {
  const [field, number] = key.split(".").reverse();
  const seat = number ? state.review.numbers.indexOf(Number(number)) : null;
  show({ step: number ? "seats" : "middle", seat, field: field === "card" ? "backs" : field, frame });
}

export function checkpoint() {
  history.past.push(structuredClone(state.draft));
  history.future = [];
}

/** `view` is what else to show; with `false`, the controls are left as they are. */
export function edit(change, view = {}) {
  checkpoint();
  change(state.draft);
  if (view) show(view);
  review();
}

export const undo = () => travel(history.past, history.future);
export const redo = () => travel(history.future, history.past);

function travel(from, to) {
  if (!from.length) return;
  to.push(state.draft);
  show({ draft: from.pop(), placing: false });
  review();
}

export const ask = (path, more = {}) => enqueue(path, () => ({ draft: state.draft, ...more }));

/** Have the server change the draft. */
export async function askToEdit(task, path, more, options) {
  const draft = await whileBusy(task, async () => {
    const answer = await ask(path, more);
    if (answer) {
      checkpoint();
      state.draft = answer;
      await review();
    }
    return answer;
  }, options);
  if (draft) show();
}

/** Save the draft and read the frame with it. A burst of changes makes one request. */
export async function review() {
  if (isReviewWaiting) return;
  isReviewWaiting = true;
  const answer = await enqueue("review", () => {
    isReviewWaiting = false;
    return { draft: state.draft, frame: state.frame };
  });
  if (!answer) return;
  const renumbered = String(answer.numbers) !== String(state.review.numbers);
  state.review = answer;
  announce(renumbered && !isBusy() ? "view" : "readings");
}
