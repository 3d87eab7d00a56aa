// Numbers, times and statistics as people read them.

const SIGNS = { USD: "$", EUR: "€", GBP: "£", CNY: "¥", INR: "₹", RUB: "₽", KRW: "₩" };
const UNITS = new Set(["chips", "play", "unknown"]);
const STREETS = ["flop", "turn", "river"];
const Z = 1.959964;

export const count = (number) => number.toLocaleString("en");
export const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const tone = (value) => (Number(value) > 0 ? "gain" : Number(value) < 0 ? "loss" : "");
export const when = (time) =>
  (time ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "No date");

export function money(amount, currency, { signed = false } = {}) {
  if (amount == null) return "?";
  const value = Math.round(Number(amount) * 10_000) / 10_000;
  const places = { minimumFractionDigits: Number.isInteger(value) ? 0 : 2, maximumFractionDigits: 4 };
  const sign = value < 0 ? "−" : signed && value > 0 ? "+" : "";
  const code = currency && !SIGNS[currency] && !UNITS.has(currency) ? ` ${currency}` : "";
  return sign + (SIGNS[currency] ?? "") + Math.abs(value).toLocaleString("en", places) + code;
}

/** For an amount that `money` gives no sign or code. */
export const unit = (currency) => ({ chips: " chips", play: " play money" })[currency] ?? "";
export const margin = ({ bb_per_100_margin: half }) => (half == null ? "" : ` ± ${count(Math.round(half))}`);

export const stakes = (hand) => (hand.big_blind == null ? "Unknown stakes"
  : `${money(hand.small_blind, hand.currency)}/${money(hand.big_blind, hand.currency)}${hand.limit === "no-limit" ? "" : ` ${hand.limit}`}`);

export const nameOf = (hand, seat) => hand.seats.find((one) => one.seat === seat)?.name ?? `Seat ${seat}`;

const DEEDS = {
  post_ante: "ante", post_sb: "small blind", post_bb: "big blind", post_straddle: "straddle",
  post_dead: "dead blind", post_extra: "extra blind", all_in: "all in", cash_out: "cash out",
  sitting_out: "sitting out", other: "",
};
export const deed = (kind) => DEEDS[kind] ?? kind;

export const MAIN = { vpip: "VPIP", pfr: "PFR", three_bet: "3-bet", af: "AF", wtsd: "WTSD" };

const onEachStreet = (key, title) => Object.fromEntries(STREETS.map((street) => [`${key}_${street}`, `${title} ${street}`]));

export const GROUPS = {
  "Before the flop": {
    vpip: "VPIP", pfr: "PFR", rfi: "Raise first in", limp: "Limp", open_limp: "Limp first in", limp_fold: "Limp-fold",
    cold_call: "Cold call", three_bet: "3-bet", squeeze: "Squeeze", fold_to_three_bet: "Fold to any 3-bet",
    fold_to_three_bet_after_raising: "Raise, then fold to 3-bet", four_bet: "4-bet", fold_to_four_bet: "Fold to 4-bet",
    steal: "Steal", fold_to_steal: "Fold to steal", fold_sb_to_steal: "Fold SB to steal",
    fold_bb_to_steal: "Fold BB to steal", three_bet_steal: "3-bet a steal",
  },
  "After the flop": {
    ...onEachStreet("cbet", "C-bet"), ...onEachStreet("fold_to_cbet", "Fold to c-bet"),
    ...onEachStreet("call_cbet", "Call c-bet"), ...onEachStreet("raise_cbet", "Raise c-bet"),
    ...onEachStreet("donk", "Donk"), ...onEachStreet("check_raise", "Check-raise"),
  },
  Overall: {
    afq: "Aggression frequency", probe_turn: "Probe turn", wwsf: "Won when saw flop",
    wtsd: "Went to showdown", wsd: "Won at showdown",
  },
};

export const share = ([done, chances]) => (chances ? done / chances : null);
export const statistic = (key, pair) => (share(pair) == null ? "–" : key === "af" ? share(pair).toFixed(1) : percent(share(pair)));

/** Wilson's 95% interval. */
export function interval([done, chances]) {
  const centre = done + Z ** 2 / 2;
  const spread = Z * Math.sqrt((done * (chances - done)) / chances + Z ** 2 / 4);
  return [centre - spread, centre + spread].map((end) => end / (chances + Z ** 2));
}
