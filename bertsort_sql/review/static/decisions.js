// What a person has decided about each card, and the overrides file that says so. No DOM here.
//
// A card's state is never changed in place, so undo only has to keep the earlier one:
//   steps     lists of values that share a code, from least to most
//   aside     the non-answers
//   waiting   values that have no place yet
//   isScale   false once the whole card is "not a scale"
//   dropped   the columns that alone are "not a scale"
//   confirmed a person has said that it is right: the order, or that it is not a scale
// Values and columns are positions in the card's own lists.

const NOT_A_SCALE = "not a scale";

function fittedState(card) {
  const positions = card.values.map((_, position) => position);
  const ranks = [...new Set(card.values.map((value) => value.rank))].filter((rank) => rank !== null);
  const unranked = positions.filter((position) => card.values[position].rank === null);
  return {
    steps: ranks
      .sort((a, b) => a - b)
      .map((rank) => positions.filter((position) => card.values[position].rank === rank)),
    aside: unranked.filter((position) => !card.values[position].is_waiting),
    waiting: unranked.filter((position) => card.values[position].is_waiting),
    isScale: card.is_scale,
    dropped: [],
    confirmed: false,
  };
}

function isWhole(card, state) {
  const placed = [...state.steps.flat(), ...state.aside, ...state.waiting];
  return (
    placed.length === card.values.length &&
    card.values.every((_, position) => placed.includes(position)) &&
    state.dropped.every((position) => position in card.columns)
  );
}

function sameMembers(a, b) {
  return a.length === b.length && a.every((member) => b.includes(member));
}

function hasFittedOrder(card, state) {
  const fitted = fittedState(card);
  return (
    sameMembers(state.aside, fitted.aside) &&
    state.steps.length === fitted.steps.length &&
    state.steps.every((step, position) => sameMembers(step, fitted.steps[position]))
  );
}

// Whether any value has passed another. To merge, split or set aside is not to put in order.
function isReordered(card, state) {
  const ranksOf = (step) => step.map((value) => card.values[value].rank).filter((rank) => rank !== null);
  const ranks = state.steps.flatMap((step) => ranksOf(step).sort((a, b) => a - b));
  return ranks.some((rank, at) => rank < ranks[at - 1]);
}

// What this review says of the card, or null while it says nothing.
function decisionOn(card, state) {
  if (!state.isScale) return card.is_scale || state.confirmed ? NOT_A_SCALE : null;
  if (!card.is_scale || !hasFittedOrder(card, state)) return "corrected";
  return state.confirmed ? "confirmed" : null;
}

function isDecided(card, state) {
  return decisionOn(card, state) !== null || state.dropped.length > 0;
}

function hasNoColumnLeft(card, state) {
  return state.dropped.length === card.columns.length;
}

// Why the card cannot be saved as it is, or null. Such a file would give codes that mean nothing.
function obstacleOn(card, state) {
  if (decisionOn(card, state) !== "corrected" || hasNoColumnLeft(card, state)) return null;
  if (state.steps.length < Math.min(2, fittedState(card).steps.length || 1)) {
    return "A scale needs two steps or more. Put values on the scale, or choose “Not a scale”.";
  }
  if (!card.is_scale && !state.confirmed && !isReordered(card, state)) {
    return "This is only the order of the alphabet. Put the values in order, or confirm it.";
  }
  return null;
}

// An order that stands keeps its codes, gaps and all, so that nothing built on them moves.
function codesOf(card, state) {
  const stands = hasFittedOrder(card, state);
  return state.steps.map((step, position) => (stands ? card.values[step[0]].rank : position));
}

// The values that move together with this one.
function groupOf(state, value) {
  return state.steps.find((step) => step.includes(value)) ?? [value];
}

function stepOf(state, value) {
  return state.steps.findIndex((step) => step.includes(value));
}

function without(state, group) {
  const stays = (value) => !group.includes(value);
  return {
    ...state,
    steps: state.steps.map((step) => step.filter(stays)).filter((step) => step.length),
    aside: state.aside.filter(stays),
    waiting: state.waiting.filter(stays),
  };
}

function withStep(state, group, position) {
  const rest = without(state, group);
  return { ...rest, steps: [...rest.steps.slice(0, position), group, ...rest.steps.slice(position)] };
}

const edits = {
  place: (state, value, position) => withStep(state, groupOf(state, value), position),
  split: (state, value) => withStep(state, [value], stepOf(state, value) + 1),
  // A step's first value becomes its label.
  merge(state, value, position, leads) {
    const [group, target] = [groupOf(state, value), state.steps[position]];
    const merged = leads ? [...group, ...target] : [...target, ...group];
    const steps = state.steps.map((step) => (step === target ? merged : step));
    return { ...state, steps: steps.filter((step) => step !== group) };
  },
  setAside(state, value) {
    const group = groupOf(state, value);
    const rest = without(state, group);
    return { ...rest, aside: [...rest.aside, ...group] };
  },
  reverse: (state) => ({ ...state, steps: [...state.steps].reverse() }),
};

// The file's lines for one column, or null if this review leaves its earlier ones as they are.
function linesOf(card, state, position) {
  const decision = state.dropped.includes(position) ? NOT_A_SCALE : decisionOn(card, state);
  if (decision === null) return null;
  const line = (value, rank) => [card.columns[position].cell, value, String(rank), decision];
  if (decision === NOT_A_SCALE) return [line("", "")];
  const codes = codesOf(card, state);
  return [
    ...state.steps.flatMap((step, at) => step.map((value) => line(card.values[value].cell, codes[at]))),
    ...state.aside.map((value) => line(card.values[value].cell, "")),
  ];
}

// Python has escaped every cell already, so only CSV's own quoting is left to do.
function overridesFile(review, states) {
  const byColumn = new Map(review.earlier);
  review.cards.forEach((card, at) => {
    card.columns.forEach((column, position) => {
      const lines = linesOf(card, states[at], position);
      if (lines === null) return;
      const remarks = new Map(byColumn.get(column.key)?.map((line) => [line[1], line.slice(4)]));
      const blanks = review.header.slice(4).fill("");
      byColumn.set(column.key, lines.map((line) => [...line, ...(remarks.get(line[1]) ?? blanks)]));
    });
  });
  const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return [review.header, ...[...byColumn.values()].flat()]
    .map((line) => `${line.map(quoted).join(",")}\n`)
    .join("");
}
