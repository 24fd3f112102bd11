// The races: the accuracy, the heat map, the curves, the profile and the sweeps.
"use strict";

// These print as names.py does. Times and sizes arrive with the three digits that are shown.
function inUnits(value, units) {
  const [unit, scale] = units.findLast(([, scale]) => value >= 0.9999999 * scale) ?? units[0];
  return `${Number((value / scale).toPrecision(6))} ${unit}`;
}

const seconds = (value) => inUnits(value, [["µs", 1e-6], ["ms", 1e-3], ["s", 1]]);
const bytes = (value) =>
  value < data.leastMemory ? `<${bytes(data.leastMemory)}` : inUnits(value, [["MB", 1e6], ["GB", 1e9]]);
const ratio = (value) => `${value < 0.95 ? Number(value.toPrecision(2)) : value.toFixed(value < 9.95 ? 1 : 0)}x`;

/** The measure chosen: its grid of problem by solver, how it prints, and the least that counts. */
function chosenMeasure(race) {
  const labels = Object.keys(race.measures);
  const [index] = [...document.querySelectorAll(".measure")].map((control) => {
    control.hidden = labels.length < 2;
    return choice(control, "measure", labels);
  });
  const [label, grid] = Object.entries(race.measures)[index];
  if (label !== "peak memory") return { label, grid, format: seconds, least: 1e-6 };
  return { label, grid, format: bytes, least: data.leastMemory };
}

/** Why a solver has no time on a problem. */
function absence(board, p, s) {
  return board.entered[p][s] ? "not reached" : board.status[p][s];
}

function heatCell(factor, text, detail) {
  // Pale at the best, deepest from a thousand times worse.
  const depth = Math.min(Math.log10(factor) / 3, 1);
  const cell = element("td", {}, text, element("small", {}, detail));
  cell.style.background = `hsl(${48 - 52 * depth} ${95 - 30 * depth}% ${95 - 62 * depth}%)`;
  cell.style.color = depth > 0.62 ? "#fff" : "";
  return cell;
}

function curveTraces({ solver, level, time, low, high, inOrder }, unranked) {
  const joined = (values) => values.filter((_, i) => inOrder[i]);
  const levels = joined(level);
  const steps = (xs) => joined(xs).flatMap((x, i) => [[x, levels[Math.max(i - 1, 0)]], [x, levels[i]]]);
  const outline = [...steps(low), ...steps(high).reverse()];
  const silent = { mode: "lines", showlegend: false, hoverinfo: "skip" };
  const band = {
    ...silent,
    x: outline.map((point) => point[0]),
    y: outline.map((point) => point[1]),
    fill: "toself",
    fillcolor: `${data.styles[solver][0]}2e`,
    line: { width: 0 },
  };
  const line = { ...silent, x: joined(time), y: levels, line: { shape: "hv", dash: unranked ? "dot" : "solid" } };
  const symbol = data.styles[solver][1];
  const points = {
    x: time,
    y: level,
    mode: "markers",
    marker: { symbol: inOrder.map((on) => (on ? symbol : `${symbol}-open`)) },
    hovertext: time.map((t, i) => `${level[i].toExponential(1)} after ${seconds(t)}${unranked ? ", unranked" : ""}`),
    hoverinfo: "text+name",
  };
  return [band, line, points].map((properties) => trace(solver, properties));
}

function drawHeatmap(board, race, name) {
  const matches = matcher(find("#problem-filter"), "filter");
  const { label: measure, grid, format, least } = chosenMeasure(race);
  const rows = board.labels.flatMap((label, p) => {
    if (!matches(label)) return [];
    const ranked = grid[p].filter((value, s) => value !== null && !board.unranked[s]);
    const best = Math.max(Math.min(...ranked), least);
    const cells = race.order.map((s) => {
      const [value, status] = [grid[p][s], board.status[p][s]];
      const grey = (text, detail) => element("td", { className: "unreached" }, text, element("small", {}, detail));
      if (!board.entered[p][s]) return element("td", { className: "absent" }, status);
      if (race.measures.time[p][s] === null) return grey("not reached", status);
      if (value === null) return element("td", { className: "absent" }, "not measured");
      if (board.unranked[s]) return grey("unranked", format(value));
      if (measure !== "time") return heatCell(Math.max(value, least) / best, format(value), "");
      const slowdown = race.slowdown[p][s];
      return heatCell(slowdown, ratio(slowdown), format(value) + (race.busy[p][s] ? ", busy" : ""));
    });
    const choose = () => {
      view.set({ problem: label });
      find("#curves").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    return [[button(label, choose, { value: label, title: board.problems[p].join("\n") }), ...cells]];
  });
  const header = race.order.map((s) => entrant(board.solvers[s]));
  fillTable(find("#heatmap"), ["problem", ...header], rows, `${name} ${measure} by problem`);
}

function drawCurves(board, race) {
  const problem = choice(find("#problem"), "problem", board.labels);
  find("#problem-name").textContent = board.problems[problem].join(" · ");
  const level = Number(race.accuracy);
  const line = { color: "#8993a2", width: 1, dash: "dot" };
  draw(
    find("#curves"),
    board.curves[problem].flatMap((curve) => curveTraces(curve, board.unranked[board.solvers.indexOf(curve.solver)])),
    { title: "time", type: "log", format: seconds },
    { title: "certified suboptimality", type: "log", format: (value) => Number(value.toPrecision(6)).toExponential().replace("e+0", "") },
    {
      name: `${board.title} curves ${board.labels[problem]}`,
      shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: level, y1: level, line }],
    },
  );
}

function drawProfile(board, race, name) {
  const traces = race.profiles.map(([solver, x, y]) => {
    const hovertext = x.map((factor, i) => `${Math.round(100 * y[i])}% within ${factor}x`);
    const look = { line: { shape: "hv" }, marker: { maxdisplayed: 8 } };
    return trace(solver, { x, y, hovertext, hoverinfo: "text+name", ...look });
  });
  draw(
    find("#profile"),
    traces,
    { title: "factor of the best time", type: "log", format: (value) => `${Number(value.toPrecision(6))}x` },
    { title: "problems solved", range: [-0.03, 1.03], tickformat: ".0%" },
    { name: `${name} profile`, subject: board.title },
  );
}

function drawSweep(board, race) {
  const sweeps = data.sweeps.filter(({ places }) => places.some(([b]) => data.speed[b] === board));
  find("#scaling").hidden = !sweeps.length;
  if (!sweeps.length) return;
  const { parameter, label, values, places } = sweeps[choice(find("#sweep"), "sweep", sweeps.map((s) => s.label))];
  const { label: measure, format, least } = chosenMeasure(race);
  const series = new Map();
  places.forEach(([b, p], i) => {
    const { solvers, unranked, races } = data.speed[b];
    races[board.races.indexOf(race)].measures[measure]?.[p].forEach((value, s) => {
      if (value === null || unranked[s]) return;
      if (!series.has(solvers[s])) series.set(solvers[s], values.map(() => null));
      series.get(solvers[s])[i] = value;
    });
  });
  const traces = [...series.keys()].sort().map((solver) => {
    const measured = series.get(solver);
    const text = (value, i) => `${value === null ? "no time" : format(value)} at ${values[i]}`;
    const y = measured.map((value) => (value === null ? null : Math.max(value, least)));
    return trace(solver, { x: values, y, hovertext: measured.map(text), hoverinfo: "text+name" });
  });
  draw(
    find("#sweep-plot"),
    traces,
    { title: plain(parameter), type: values[0] > 0 ? "log" : "linear", tickvals: values },
    { title: measure, type: "log", format },
    { name: `${board.title} ${race.accuracy} ${measure} ${label}`, subject: `${board.title} ${measure} ${label}` },
  );
}

/** Calls `show` with the chosen board, its race at the chosen accuracy, and their name. */
function watchRace(keys, show) {
  if (!data.speed.length) return;
  view.watch(["criterion", "accuracy", ...keys], () => {
    const board = data.speed[choice(find("#criterion"), "criterion", data.speed.map((b) => b.title))];
    const race = board.races[choice(find("#accuracy"), "accuracy", data.accuracies, data.headline)];
    show(board, race, `${board.title} ${race.accuracy}`);
  });
}

watchRace([], (board, race) => {
  for (const node of document.querySelectorAll("[data-accuracy]")) {
    node.hidden = node.dataset.accuracy !== race.accuracy;
  }
});
watchRace([], drawProfile);
watchRace(["problem"], drawCurves);
watchRace(["sweep", "measure"], drawSweep);
watchRace(["filter", "measure"], drawHeatmap);
watchRace(["filter", "measure", "problem"], () => {
  for (const row of document.querySelectorAll("#heatmap tbody button")) {
    row.ariaCurrent = row.value === find("#problem").selectedOptions[0].textContent;
  }
});
