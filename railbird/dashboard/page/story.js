// A hand's record as the steps of a replay: each is the whole table at one moment.

const BOARD_SIZES = { preflop: 0, flop: 3, turn: 4, river: 5 };
const DEAD = new Set(["post_ante", "post_dead"]);
const UNITS = 10_000;  // whole numbers, so that sums stay exact

const units = (amount) => Math.round(Number(amount) * UNITS);
export const amount = (count) => count / UNITS;

/** A step has `street`, `board`, `pot`, `seats` and one of `action`, `isDeal`, `isShowdown` or `isResult`. */
export function story(hand) {
  const seats = new Map(hand.seats.map(({ seat, stack }) => [seat, { stack: stack == null ? null : units(stack), bet: 0, out: false }]));
  const steps = [];
  let street = "preflop";
  let pot = 0;
  const add = (step) => steps.push({ street, pot, board: hand.board.slice(0, BOARD_SIZES[street]), seats: structuredClone(seats), ...step });
  const give = (seat, chips) => { if (seats.get(seat).stack != null) seats.get(seat).stack += chips; };
  const sweep = () => seats.forEach((seat) => Object.assign(seat, { bet: 0, last: null }));

  function dealUpTo(size) {
    for (const [next, cards] of Object.entries(BOARD_SIZES)) {
      if (cards <= BOARD_SIZES[street] || cards > size) continue;
      street = next;
      sweep();
      add({ isDeal: true });
    }
  }

  function play(action) {
    const seat = seats.get(action.seat);
    const chips = units(action.chips);
    const owed = Math.min(Math.max(...[...seats.values()].map(({ bet }) => bet)) - seat.bet, seat.stack ?? Infinity);
    // What others have bet beyond this player's reach cannot be won.
    const reach = seat.bet + owed;
    const winnable = pot - [...seats.values()].reduce((sum, { bet }) => sum + Math.max(0, bet - reach), 0);
    give(action.seat, -chips);
    pot += chips;
    Object.assign(seat, { bet: seat.bet + (DEAD.has(action.kind) ? 0 : chips), out: action.kind === "fold", last: action });
    return { action, owed, total: seat.bet, potOdds: owed > 0 ? owed / (winnable + owed) : null };
  }

  const posts = hand.actions.filter(({ kind }) => kind.startsWith("post_"));
  posts.forEach(play);
  add({ isDeal: true });
  hand.actions.slice(posts.length).forEach((action, decision) => {
    dealUpTo(BOARD_SIZES[action.street]);
    add({ ...play(action), pot, decision });
  });
  for (const { seat, amount: back } of hand.returned) {
    give(seat, units(back));
    pot -= units(back);
  }
  const isContested = hand.shown.length + hand.mucked.length > 0;
  if (isContested) {
    sweep();
    add({ isShowdown: true });
  }
  dealUpTo(hand.board.length);
  if (hand.status === "verified") {
    sweep();
    for (const { seat, stack, net } of hand.seats) seats.get(seat).stack = units(stack) + units(net);
    add({ isResult: true });
  }
  const turnedUp = steps.findIndex((step) => step.isShowdown);
  return steps.map((step, index) => ({ ...step, isFaceUp: turnedUp >= 0 && index >= turnedUp }));
}
