// The three steps in which boxes are placed: the table, the seats and the middle.

import { button, h, plural, tick } from "/shared/dom.js";
import { corrector, isLine, reading } from "./readings.js";
import { focusChosen, options, revealChosen } from "./stage.js";
import { askToEdit, edit, keyOf, numberOf, show, boxesAt, state, wordingAt } from "./state.js";

const MOST_SEATS = 10;
const FEW_FRAMES = 6;
const BOARD = [1, 2, 3, 4, 5].map((place) => `board${place}`);

let isMirrored = true;

export const infer = () => askToEdit("Working out the table from the play…", "infer", {}, { canStop: true });

export function tableStep() {
  const { draft, editor } = state;
  const found = draft.seats.length ? `${plural(draft.seats.length, "seat")} marked` : "No seats found yet";
  return [
    h("h2", {}, "What Railbird found"),
    h("p", {}, "The bright area should hold one whole table, empty seats included. Drag its corners if it does not."),
    h("div.card.stack", {},
      h("div", {}, h("strong", {}, found), h("p.muted", {}, `${editor.recordings}: ${plural(editor.frames, "frame")}`)),
      button("Look again in this area", infer),
      h("p.muted", {}, "This replaces every box and the rules. Undo brings them back.")),
    guesses(),
    editor.frames < FEW_FRAMES && h("p.muted", {}, "So few pictures cannot show where every bet and button goes. A recording of a few hands would."),
    tick("Move the boxes with the area", options.boxesFollowArea, (is) => (options.boxesFollowArea = is)),
  ];
}

/** Each kind of box that is only guessed somewhere, as a way to the first such. */
function guesses() {
  const seats = [...state.draft.seats.keys()].sort((a, b) => numberOf(a) - numberOf(b));
  const rows = [[null], seats].flatMap((group) =>
    Object.entries(wordingAt(group[0] ?? null)).flatMap(([field, [title]]) => {
      const at = group.filter((seat) => boxesAt(seat)[field]?.is_guess);
      if (!at.length) return [];
      const where = at[0] === null ? "" : `seat${at.length > 1 ? "s" : ""} ${at.map(numberOf).join(", ")}`;
      const onclick = () => choose({ step: at[0] === null ? "middle" : "seats", seat: at[0], field });
      return h("button.quiet", { onclick }, title, h("span.muted", {}, where));
    }));
  return rows.length > 0 && h("section.fields", { ariaLabel: "Only guessed" }, h("h3", {}, "Only guessed"), rows);
}

export function seatsStep() {
  const { draft, seat } = state;
  const seats = [...draft.seats.keys()].sort((a, b) => numberOf(a) - numberOf(b));
  const tab = (index) =>
    button(String(numberOf(index)), () => choose({ seat: index }),
      { ariaPressed: index === seat, ariaLabel: `Seat ${numberOf(index)}` });
  return [
    h("h2", {}, "Check each seat"),
    h("p", {}, "See that the readings match, frame by frame. Dashed boxes are guesses: move them, or say that they are right."),
    h("div.row.choices", {}, seats.map(tab), button("Add a seat", addSeat, { disabled: seats.length >= MOST_SEATS })),
    seat !== null && boxList(wordingAt(seat)),
    keyHelp(),
  ];
}

export function middleStep() {
  const { board1, board2 } = state.draft.centre;
  return [
    h("h2", {}, "Check the middle"),
    h("p", {}, "The five cards and one pot are needed. The rest helps, if your client shows it."),
    boxList(wordingAt(null)),
    button("Space the board like its first two cards", spaceBoard, { disabled: !board1 || !board2 }),
    keyHelp(),
  ];
}

export function removeChosen() {
  const { seat, field, step } = state;
  if (!["seats", "middle"].includes(step) || (seat === null && !field)) return;
  edit((draft) => {
    if (field) delete boxesAt(seat)[field];
    if (seat !== null && (!field || !Object.keys(boxesAt(seat)).length)) draft.seats.splice(seat, 1);
  }, { field: null, placing: false });
}

function choose(changes) {
  show({ placing: false, ...changes });
  revealChosen();
}

function boxList(wording) {
  const { seat, field } = state;
  const row = ([name, [title]]) => {
    const isMarked = name in boxesAt(seat);
    const onclick = () => (isMarked ? choose({ field: name === field ? null : name }) : addBox(name));
    const value = isMarked ? reading(keyOf(seat, name)) : h("span.add", {}, "Add");
    return [
      h("button.quiet", { id: `field-${name}`, ariaPressed: name === field, onclick },
        title, boxesAt(seat)[name]?.is_guess === true && h("span.guessed", {}, "guess"), value),
      name === field && boxTools(wording[name][1]),
    ];
  };
  return [h("div.fields", {}, Object.entries(wording).map(row)), seat !== null && !field && seatTools()];
}

function boxTools(hint) {
  const { seat, field, frame, placing } = state;
  const key = keyOf(seat, field);
  return h("div.card.stack", { id: "tools" },
    placing && h("strong", {}, "Click where it belongs on the picture, or drag to draw it."),
    h("p.muted", {}, hint),
    h("div.row.choices", {},
      boxesAt(seat)[field].is_guess === true && button("It is right", () => edit(() => delete boxesAt(seat)[field].is_guess)),
      seat !== null && button(copyText(), () => copy([field])),
      !placing && button("Redraw", () => edit(() => {}, { placing: true })),
      button("Remove", removeChosen)),
    ["bet", "marker", "backs"].includes(field) && mirrorTick(),
    !state.draft.floating && h("details", {}, h("summary", {}, "Correct this reading"), h("div.stack", {}, corrector(key, frame, ""))));
}

const seatTools = () =>
  h("div.card.stack", {},
    state.placing && h("strong", {}, "Click on the picture where this seat’s name is."),
    h("div.row.choices", {},
      button(copyText(), () => copy(Object.keys(boxesAt(state.seat)).filter((name) => name !== "own_cards"))),
      button("Remove seat", removeChosen)),
    mirrorTick());

const mirrorTick = () =>
  tick("Mirror what lies on the felt towards the middle", isMirrored, (is) => (isMirrored = is));

const copyText = () => (state.draft.floating ? "Copy to unsure seats" : "Copy to all seats");
const copy = (fields) => askToEdit("Copying…", "copy", { seat: state.seat, fields, mirrored: isMirrored });

const keyHelp = () =>
  h("p.muted", {},
    "Arrow keys move a box, or a seat by its number; with ", h("kbd", {}, "Shift"), " by ten; with ",
    h("kbd", {}, "Alt"), " they resize. ", h("kbd", {}, ","), " and ", h("kbd", {}, "."),
    " change the frame, and ", h("kbd", {}, "Z"), " zooms.");

/** A box in the middle of the table, as large as others of its kind. */
function newBox(field) {
  const { draft } = state;
  const [x, y, width, height] = draft.area;
  const line = draft.seats[0]?.stack?.box[3] ?? height / 28;
  const kin = [...draft.seats, draft.centre].map((group) => group[field] ?? (/card|board/.test(field) && (group.card1 ?? group.board1)));
  const shape = { marker: [2, 2], backs: [1, 0.7] }[field] ?? ( isLine(field) ? [5, 1] : [1.3, 2.3]);
  const size = kin.find(Boolean)?.box.slice(2) ?? shape.map((share) => share * line);
  return { box: [x + (width - size[0]) / 2, y + (height - size[1]) / 2, ...size].map(Math.round) };
}

function addBox(field) {
  edit(() => (boxesAt(state.seat)[field] = newBox(field)), { field, placing: true });
  focusChosen();
}

function addSeat() {
  const { seats } = state.draft;
  const model = seats[state.seat] ?? seats[0];
  const { box } = newBox("name");
  const below = { box: [box[0], box[1] + box[3], box[2], box[3]] };
  const seat = { name: { box }, ...(model ? structuredClone(model) : { stack: below }) };
  for (const marked of Object.values(seat)) marked.is_guess = true;
  edit(() => seats.push(seat), { seat: seats.length, field: null, placing: true });
  focusChosen();
}

function spaceBoard() {
  edit(({ centre }) => {
    const [first, pitch] = [centre.board1, centre.board2.box[0] - centre.board1.box[0]];
    BOARD.forEach((name, place) => (centre[name] = {
      ...first, box: first.box.with(0, first.box[0] + place * pitch), is_guess: place > 1 || Boolean(centre[name]?.is_guess),
    }));
  });
}
