// The step that sets the house rules.

import { h, tick } from "/shared/dom.js";
import { edit, state } from "./state.js";

const MONEY = {
  chips: "Chips", play: "Play money", USD: "US dollars", EUR: "Euros", GBP: "Pounds", unknown: "Other money",
};
const LIMITS = { "no-limit": "No limit", "pot-limit": "Pot limit", "fixed-limit": "Fixed limit" };
const MOST_RAKE = 0.12;
const PLACES = { 0: "No decimals, or are not used", 1: "One decimal: 37.5 BB", 2: "Two decimals: 37.25 BB" };
const LAGS = { 0: "Not at all", 600: "For half a second", 1200: "For a second" };

export function rulesStep() {
  const { rules, display, seats, own_seat: ownSeat } = state.draft;
  const set = (section, key, parse = (value) => value) => (value) =>
    edit((draft) => (draft[section][key] = parse(value)), false);
  const flag = (text, key, on = true, off = false) =>
    tick(text, rules[key] === on, set("rules", key, (is) => (is ? on : off)));
  const places = Object.fromEntries(seats.map((_, index) => [index + 1, `Always at seat ${index + 1}`]));
  return [
    h("h2", {}, "Say how the game runs"),
    choice("Amounts are", MONEY, rules.currency ?? "chips", set("rules", "currency")),
    flag("They can have cents, as in 1.25", "decimals", 2, 0),
    choice("Betting", LIMITS, rules.limit ?? "no-limit", set("rules", "limit")),
    tick("It is a cash game: players come, go and top up", rules.cash,
      (cash) => edit((draft) => Object.assign(draft.rules, { cash, max_rake: cash ? MOST_RAKE : 0 }))),
    rules.cash && tick("The house takes a rake from the pot", rules.max_rake > 0,
      set("rules", "max_rake", (is) => (is ? MOST_RAKE : 0))),
    choice("Words such as Call and Fold", { lasting: "Stay until the player’s next turn", brief: "Flash and go" },
      display.labels ?? "lasting", set("display", "labels")),
    choice("Amounts in big blinds have", PLACES, display.blind_decimals ?? 0, set("display", "blind_decimals", Number)),
    choice("Chips slide across the table", LAGS, display.lag_ms ?? 0, set("display", "lag_ms", Number)),
    choice("You sit", { 0: "Anywhere, or you only watch", ...places }, ownSeat ?? 0,
      (seat) => edit((draft) => (draft.own_seat = Number(seat) || null), false)),
    h("details", {}, h("summary", {}, "Finer points"),
      h("div.stack", {},
        flag("The blinds only ever double", "blind_levels", "doubling", "unknown"),
        flag("An all-in for less than a full raise lets others raise again", "short_all_in_reopens"),
        flag("Pots with the same winners are divided as one", "odd_chips", "pooled", "per_pot"))),
  ];
}

function choice(text, texts, value, onchange) {
  const options = Object.entries({ ...texts, [value]: texts[value] ?? value })
    .map(([key, shown]) => h("option", { value: key }, shown));
  return h("label.setting", {},
    h("span.muted", {}, text),
    h("select", { ariaLabel: text, value, onchange: (event) => onchange(event.target.value) }, options));
}
