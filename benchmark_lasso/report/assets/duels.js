// Any solver against any other.
"use strict";

function interval(low, high) {
  return low === null ? "-" : `${ratio(low)} to ${ratio(high)}`;
}

function speedup(value, low, high) {
  const text = value === null ? "-" : ratio(value);
  return [element("td", { className: value !== null && value < 1 ? "missed" : "" }, text), interval(low, high)];
}

/** Solver `a` against `b`, the fastest of `rivals` on one problem, with the interval of duels.py. */
function duelRow(board, race, p, a, b, rivals) {
  const time = (s) => {
    const value = race.measures.time[p][s];
    return s < 0 ? "not reached" : value !== null ? seconds(value) : absence(board, p, s);
  };
  const [own, other] = [a, b].map((s) => race.slowdown[p][s] ?? null);
  if (own === null || other === null) return [...speedup(null, null), time(a), time(b)];
  const margins = [race.margin[p][a], race.margin[p][b]];
  const [gain, margin] = [other / own, Math.hypot(...margins)];
  const least = rivals.map((s) => (race.slowdown[p][s] ?? Infinity) / Math.exp(race.doubt[p][s]));
  const low = margins.includes(null) ? null : Math.min(...least) / own / Math.exp(margin);
  return [...speedup(gain, low, gain * Math.exp(margin + race.doubt[p][a])), time(a), time(b)];
}

function duelVerdict([solver, opponent, value, low, high, both, slower, onlyOwn, onlyOther]) {
  const problems = (n) => `${n} problem${n === 1 ? "" : "s"}`;
  const range = low === null ? "" : ` (${interval(low, high)})`;
  return [
    both
      ? `${solver} has ${ratio(value)} the speed of ${opponent}${range}, and is slower on ${slower} of ${problems(both)}.`
      : `${solver} and ${opponent} solved no problem in common.`,
    onlyOwn && `It solved ${problems(onlyOwn)} that its opponent did not.`,
    onlyOther && `It did not solve ${problems(onlyOther)} that its opponent did.`,
  ].filter(Boolean).join(" ");
}

watchRace(["solver", "against"], (board, race, name) => {
  choice(find("#duel-criterion"), "criterion", data.speed.map((b) => b.title));
  const solvers = board.solvers.filter((_, s) => !board.unranked[s]);
  find("#duels .cards").hidden = solvers.length < 2;
  if (solvers.length < 2) return;
  const first = [...board.hosts, ...race.order.map((s) => board.solvers[s])].find((s) => solvers.includes(s));
  const solver = solvers[choice(find("#duel-solver"), "solver", solvers, solvers.indexOf(first))];
  const opponents = [data.rest, ...solvers.filter((s) => s !== solver)];
  const opponent = opponents[choice(find("#duel-opponent"), "against", opponents)];
  const duels = new Map(race.duels.filter((duel) => duel[1] === opponent).map((duel) => [duel[0], duel]));
  find("#duel-verdict").textContent = duelVerdict(duels.get(solver));

  const [a, b] = [solver, opponent].map((s) => board.solvers.indexOf(s));
  const rivals = b < 0 ? [...board.solvers.keys()].filter((s) => s !== a) : [b];
  const rows = board.labels.map((label, p) => {
    const rival = b < 0 ? race.rival[p][a] : b;
    return [label, ...duelRow(board, race, p, a, rival, rivals), ...(b < 0 ? [board.solvers[rival] ?? "-"] : [])];
  });
  const header = ["problem", "speed-up", "interval", solver, opponent, ...(b < 0 ? ["which is"] : [])];
  fillTable(find("#duel-problems"), header, rows, `${name} ${solver} against ${opponent}`);

  find("#duel-heading").textContent = `Each solver against ${opponent}`;
  const overall = race.order
    .map((s) => board.solvers[s])
    .filter((s) => solvers.includes(s) && s !== opponent)
    .map((s) => [entrant(s), ...speedup(...duels.get(s).slice(2, 5)), ...duels.get(s).slice(5).map(String)]);
  const columns = ["solver", "speed-up", "interval", "both solved", "slower on", "only it solved", "only the opponent"];
  fillTable(find("#duel-overall"), columns, overall, `${name} all against ${opponent}`);
});
