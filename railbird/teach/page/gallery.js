// The step in which doubtful pictures are named, each kind of picture once.

import { button, byId, fill, h, plural } from "/shared/dom.js";
import { corrector, inWords, isLine } from "./readings.js";
import { whileBusy } from "./server.js";
import { ask, goToField, show, state } from "./state.js";

export const GROUPS = {
  cards: ["Cards", "Point out the back of a card, and name any face that is misread. Leave those that are fading, or rightly read as nothing."],
  button: ["Dealer button", "Point out the dealer button, and the markers of the blinds if there are any. Once is enough for every seat."],
  actions: ["Actions", "Name each action once. Where no word is shown, say “Nothing”."],
  names: ["Names", "Check the spelling: the rules of poker cannot prove a name."],
  amounts: ["Amounts", "If many of one seat’s amounts are unreadable, move its box rather than naming them."],
};

let shown = { request: null, group: null, crops: [] };
let chosen = 0;

export function readingsStep() {
  const { group } = state;
  const request = JSON.stringify([group, state.draft, state.editor.frames]);
  if (request !== shown.request) load(request, group);
  const crop = shown.crops[chosen];
  drawGallery();
  return [
    h("h2", {}, "Name what is doubtful"),
    h("p", {}, GROUPS[group][1]),
    crop && h("section.card.stack", { ariaLabel: "The chosen picture" },
      h("img.specimen", { src: source(crop), alt: crop.title }),
      h("div", {},
        h("strong", {}, `Read as: ${inWords(crop.field, crop.value)}`),
        h("p.muted", {}, `${crop.title}. Seen ${plural(crop.count, "time")}.`)),
      corrector(crop.field, crop.frame, crop.value)),
    crop && h("div.row", {},
      button("Skip", () => choose(chosen + 1), { disabled: chosen + 1 === shown.crops.length }),
      button("Show it on the table", () => goToField(crop.field, crop.frame))),
  ];
}

async function load(request, group) {
  const isSameGroup = group === shown.group;
  shown = { request, group, crops: isSameGroup ? shown.crops : [] };
  const crops = (await whileBusy("Reading every frame…", () => ask("crops", { group }))) ?? [];
  if (shown.request !== request) return;
  const order = (crop) => (crop.doubtful ? "" : crop.value || "\uffff");
  shown.crops = crops.sort((a, b) => (order(a) > order(b)) - (order(a) < order(b)));
  // What was named has left the doubtful ones, so the next has taken its place.
  choose(isSameGroup && crops[chosen]?.doubtful ? chosen : 0);
}

function choose(index) {
  chosen = index;
  show();
}

function drawGallery() {
  const tab = ([group, [title]]) => button(title, () => show({ group }), { id: `group-${group}`, ariaPressed: group === state.group });
  const tiles = shown.crops.map((crop, index) =>
    h(`button.tile.${crop.doubtful ? "doubtful" : ""}.${isLine(crop.field) ? "line" : ""}`,
      { id: `crop-${index}`, title: crop.title, ariaPressed: index === chosen, onclick: () => choose(index) },
      h("img", { src: source(crop), alt: crop.title }),
      `${inWords(crop.field, crop.value)}${crop.taught ? " ✓" : ""}`));
  const doubtful = shown.crops.filter((crop) => crop.doubtful).length;
  const section = (title, some) => some.length > 0 && [h("h3", {}, title), h("div.tiles", {}, some)];
  fill(byId("gallery"),
    h("div.row", {}, Object.entries(GROUPS).map(tab)),
    section("Doubtful, the commonest first", tiles.slice(0, doubtful)),
    section("Read with confidence. Click one that is wrong", tiles.slice(doubtful)),
    !tiles.length && h("p.muted", {}, "No boxes of this kind are marked."));
}

const source = (crop) => `data:image/png;base64,${crop.png}`;
