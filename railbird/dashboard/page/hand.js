// The replayer, with pot odds, equity and the review's ranges.

import { byId, fill, h, tick } from "/shared/dom.js";
import { address, get } from "./api.js";
import { felt } from "./felt.js";
import { badge, cards, caveats, grid, heading, panel, playerLink, provisional, rangeChart, signed } from "./parts.js";
import { capital, money, nameOf, percent, stakes, when } from "./words.js";

const STEP_MS = 900;

export async function render({ query, signal }) {
  const { hand, positions, equities, steps, has_frames: hasFrames } = await get(`/hands/${encodeURIComponent(query.get("id") ?? "-")}`);
  const chips = (amount) => money(amount, hand.currency);
  const [table, controls, log, insight] = [h("div"), h("div.row.controls"), h("ol.log"), h("div.insight")];
  const state = { at: Math.min(Math.max(0, Number(query.get("step")) || 0) | 0, steps.length - 1), showsAll: false, timer: null, review: null };

  function moveTo(at, { keepPlaying = false } = {}) {
    state.at = Math.max(0, Math.min(at, steps.length - 1));
    if (!keepPlaying || state.at === steps.length - 1) state.timer = clearInterval(state.timer);
    history.replaceState(null, "", address("/hand", { id: hand.id, step: state.at || null }));
    draw();
  }

  function togglePlay() {
    if (state.timer) return moveTo(state.at);
    state.timer = setInterval(() => moveTo(state.at + 1, { keepPlaying: true }), STEP_MS);
    return moveTo(state.at === steps.length - 1 ? 0 : state.at + 1, { keepPlaying: true });
  }

  function streetStep(direction) {
    const deals = [...steps.keys()].filter((index) => steps[index].kind === "deal" || index === steps.length - 1);
    moveTo((direction > 0 ? deals.find((index) => index > state.at) : deals.findLast((index) => index < state.at)) ?? state.at);
  }

  const isFaceUp = () => steps.slice(0, state.at + 1).some(({ kind }) => kind === "showdown");
  const isVisible = (seat) => state.showsAll || seat === hand.hero || (isFaceUp() && hand.shown.some((shown) => shown.seat === seat));

  function chair({ seat, name, cards: hole }, step) {
    const { stack, bet, is_out: out, last } = step.seats[seat];
    const won = step.kind === "result" && hand.pots.some((pot) => pot.winners.some((winner) => winner.seat === seat));
    const category = step.kind === "result" && hand.shown.find((shown) => shown.seat === seat)?.category;
    const label = last && (last.all_in ? "all in" : last.kind);
    return {
      name, won, out, label: category || label, note: positions[seat]?.toUpperCase(),
      stack: chips(stack), bet: bet > 0 && chips(bet), button: seat === hand.button, active: step.action?.seat === seat,
      cards: hole && isVisible(seat) ? hole : out ? [] : ["back", "back"],
    };
  }

  function line(step) {
    if (step.kind === "deal") return [h("b", {}, capital(step.street)), cards(step.board.slice(step.board.length > 3 ? -1 : 0)), h("span.muted", {}, chips(step.pot))];
    if (step.kind === "showdown") return h("b", {}, "Showdown");
    if (step.kind === "result") {
      return h("div", {}, hand.pots.flatMap((pot) => pot.winners).map((winner) =>
        h("div", {}, h("b", {}, nameOf(hand, winner.seat)), ` wins ${chips(winner.amount)}`)));
    }
    const { seat, kind, chips: added, all_in: isAllIn, inferred, seconds } = step.action;
    const size = kind === "raise" ? ` to ${chips(step.seats[seat].bet)}` : Number(added) ? ` ${chips(added)}` : "";
    return [h("span.clip", {}, nameOf(hand, seat)), h("span.what", { dataset: { kind } }, `${kind}s${size}${isAllIn ? ", all in" : ""}`),
      h("span.muted", {}, inferred ? "inferred" : seconds == null ? "" : `${seconds.toFixed(1)} s`)];
  }

  function draw() {
    const step = steps[state.at];
    const first = Math.max(0, hand.seats.findIndex(({ seat }) => seat === hand.hero));
    const seats = [...hand.seats.slice(first), ...hand.seats.slice(0, first)].map((seat) => chair(seat, step));
    fill(table, felt({ seats, board: step.board, pot: step.pot > 0 && chips(step.pot), site: hand.site }));
    const control = (id, text, onclick, disabled) => h("button", { id, type: "button", ariaLabel: capital(id), title: capital(id), onclick, disabled }, text);
    const isLast = state.at === steps.length - 1;
    fill(controls,
      control("start", "«", () => moveTo(0), !state.at), control("back", "‹", () => moveTo(state.at - 1), !state.at),
      h("button.primary", { id: "play", type: "button", onclick: togglePlay }, state.timer ? "Pause" : "Play"),
      control("forward", "›", () => moveTo(state.at + 1), isLast), control("end", "»", () => moveTo(steps.length), isLast),
      tick("Show known cards", state.showsAll, (checked) => { state.showsAll = checked; draw(); }),
      h("span.muted.wide", {}, h("kbd", {}, "←"), h("kbd", {}, "→"), " step ", h("kbd", {}, "↑"), h("kbd", {}, "↓"), " street ", h("kbd", {}, "Space"), " play"));
    fill(log, steps.map((one, index) => h(`li.${one.action ? "" : "turn"}.${index > state.at ? "ahead" : ""}`,
      { id: `step-${index}`, ariaCurrent: index === state.at ? "step" : null, onclick: () => moveTo(index) }, line(one))));
    const current = byId(`step-${state.at}`);
    if (current) log.scrollTop = current.offsetTop - log.clientHeight / 2;
    fill(insight, odds(step), range(step));
  }

  function odds(step) {
    const advice = state.review?.steps[step.decision]?.advice;
    const fact = (title, value) => h("div.fact", {}, h("span", {}, title), h("b", {}, value));
    const would = (name) => fact(`${capital(name)} would`, Object.entries(advice.strategies[name])
      .filter(([, chance]) => chance >= 0.005).map(([move, chance]) => `${move} ${percent(chance)}`).join(", "));
    const bar = (title, share) => h("div.stat", {}, h("span.clip", {}, title), h("b", {}, percent(share)),
      h("span.gauge", {}, h("i.span", { style: { left: 0, width: `${100 * share}%` } })));
    const known = Object.entries(equities.find(({ street }) => street === step.street)?.equity ?? {});
    return panel("Odds",
      step.pot_odds != null && [fact(`${nameOf(hand, step.action.seat)} had to call`, chips(step.to_call)), fact("Pot odds: a call needs", percent(step.pot_odds, 1))],
      advice && [
        h("h3", {}, "Against Poki's ranges"), fact("Equity", percent(advice.equity, 1)),
        advice.strength && [fact("Ahead now", percent(advice.strength.hs, 1)),
          step.street !== "river" && fact("Potential", `+${percent(advice.strength.ppot)} −${percent(advice.strength.npot)}`)],
        would("poki"),
        h("h3", {}, "Against JuariBot's ranges"), fact("Equity", percent(advice.odds, 1)),
        advice.side_odds.map((share, place) => fact(`Equity in side pot ${place + 1}`, percent(share, 1))),
        would("juari-rules"), would("juari-softmax"),
        provisional(state.review)],
      known.length ? [h("h3", {}, `Equity, ${step.street}, ${known.length === 1 ? "against any two cards" : "in hindsight: with these players' real cards"}`),
        h("div.stats.brief", {}, known.map(([seat, share]) => bar(nameOf(hand, Number(seat)), share)))]
        : h("p.muted", {}, "Nobody's cards are known here, so there is no equity."));
  }

  function range(step) {
    const reviewed = steps.slice(0, state.at + 1).map((one) => state.review?.steps[one.decision]);
    const latest = reviewed.findLast((one) => one?.reading && !step.seats[one.action.seat].is_out);
    if (!latest) return panel("Likely range", h("p.muted", {}, hand.status === "verified" ? "It shows once an opponent has played." : "Only a verified hand has ranges."));
    const { reading, action } = latest;
    return panel(`Likely range of ${nameOf(hand, action.seat)}`, rangeChart(reading.classes.map(Math.sqrt), (index) => `weight ${percent(reading.classes[index])}`),
      h("p.muted", {}, `After the ${action.street} ${action.kind}: about ${percent(reading.width)} of all hands.`), provisional(state.review));
  }

  const keys = {
    ArrowRight: () => moveTo(state.at + 1), ArrowLeft: () => moveTo(state.at - 1), ArrowDown: () => streetStep(1),
    ArrowUp: () => streetStep(-1), Home: () => moveTo(0), End: () => moveTo(steps.length), " ": togglePlay,
  };
  addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || (event.key === " " && event.target.matches("button, input"))) return;
    event.preventDefault();
    keys[event.key]();
  }, { signal });
  signal.addEventListener("abort", () => clearInterval(state.timer));
  if (hand.status === "verified") get(`/hands/${hand.id}/review`).then((review) => { state.review = review; if (!signal.aborted) draw(); });
  draw();

  return [
    heading(`Hand ${hand.hand_id ?? hand.id.slice(0, 8)}`, badge(hand.status), h("span.muted", {}, `${hand.site} · ${stakes(hand)} · ${when(hand.time)}`)),
    hand.problems.map((problem) => h("p.trouble", {}, problem, " ", hasFrames && h("a", { href: address("/doubts", { id: hand.id }) }, "See the frames"))),
    caveats(hand, () => h("a", { href: address("/doubts", { id: hand.id }) }, "Check or undo")),
    h("div.replayer", {}, panel(null, table, controls), panel(null, log)),
    insight,
    panel("Seats", hand.rake > 0 && h("span.muted.more", {}, `Rake ${chips(hand.rake)}`), grid([
      ["Player", ({ seat, name }) => [name ? playerLink(name, hand.site) : `Seat ${seat}`, hand.unsure_names.includes(seat) && [" ", badge("unsure", "partial")]]], ["Position", ({ seat }) => positions[seat]?.toUpperCase(), "wide"],
      ["Cards", (seat) => cards(seat.cards ?? [])], ["Stack", ({ stack }) => chips(stack), "number"],
      ["Net", ({ net }) => signed(net, hand.currency), "number"]], hand.seats),
    hand.other_boards.map((board, index) => h("p.row", {}, `Run ${index + 2}`, cards(board))),
    hand.repairs.map((repair) => h("p.muted", {}, repair))),
  ];
}
