// A field's value in words, and the controls that correct it.

import { button, h } from "/shared/dom.js";
import { askToEdit, state } from "./state.js";

const CHOICES = {
  card: { back: "Back of a card" },
  marker: { button: "Dealer button", small_blind: "Small blind", big_blind: "Big blind" },
  label: {
    fold: "Fold", check: "Check", call: "Call", bet: "Bet", raise: "Raise", all_in: "All in",
    winner: "Winner", post: "Blind or ante", sitting_out: "Sitting out", other: "Another word",
  },
};
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

const roleOf = (key) => key.replace(/[0-9.]/g, "").replace(/board|backs/, "card");
export const isLine = (key) => !["card", "marker"].includes(roleOf(key));

export function inWords(key, value) {
  if (value === null) return "unreadable";
  if (!value) return "nothing";
  const role = roleOf(key);
  if (role === "card") return SUITS[value[1]] ? value[0].replace("T", "10") + SUITS[value[1]] : value;
  return CHOICES[role]?.[value] ?? (role === "name" ? value : value.replace(/~[0-9.]+/, ""));
}

export const reading = (key) => refresh(h("output", { dataset: { key }, ariaLive: "off" }));

export const refreshReadings = () => document.querySelectorAll("output[data-key]").forEach(refresh);

function refresh(output) {
  const { key } = output.dataset;
  const value = state.review.readings[key];
  output.textContent = value === undefined ? "" : inWords(key, value);
  output.classList.toggle("blank", value === "");
  output.classList.toggle("unreadable", value === null);
  return output;
}

export function corrector(key, frame, value) {
  const role = roleOf(key);
  const say = (said) => askToEdit("Learning that picture…", "name", { field: key, frame, value: said });
  const choices = Object.entries({ ...CHOICES[role], "": "Nothing" });
  const isTyped = !["marker", "label"].includes(role);
  const input = h("input", {
    id: "correction",
    ariaLabel: "What it says",
    placeholder: role === "card" ? "A card: Td, 9s, Ah" : "What it says",
    value: value && value !== "back" ? value.replace(/~[0-9.]+/, "") : "",
    required: true,
    autocomplete: "off",
    spellcheck: false,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    say(input.value);
  };
  return [
    isTyped && h("form.row.choices", { onsubmit }, input, h("button", {}, "It says this")),
    h("div.row.choices", {}, choices.map(([said, text]) => button(text, () => say(said)))),
  ];
}
