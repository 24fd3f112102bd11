// The races: the accuracy, the heat map, the curves and the profile.
"use strict";

function heatCell(slowdown, time) {
  // Pale at the best time, deepest from a thousand times slower.
  const depth = Math.min(Math.log10(slowdown) / 3, 1);
  const ratio = `${slowdown.toFixed(slowdown < 9.95 ? 1 : 0)}x`;
  const cell = element("td", {}, ratio, element("small", {}, time));
  cell.style.background = `hsl(${48 - 52 * depth} ${95 - 30 * depth}% ${95 - 62 * depth}%)`;
  cell.style.color = depth > 0.62 ? "#fff" : "";
  return cell;
}

function curveTraces([name, levels, times, low, high]) {
  const steps = (xs) => xs.flatMap((x, i) => [[x, levels[Math.max(i - 1, 0)]], [x, levels[i]]]);
  const outline = [...steps(low), ...steps(high).reverse()];
  const band = {
    x: outline.map((point) => point[0]),
    y: outline.map((point) => point[1]),
    mode: "lines",
    fill: "toself",
    fillcolor: `${data.styles[name][0]}2e`,
    line: { width: 0 },
    showlegend: false,
    hoverinfo: "skip",
  };
  const hovertemplate = "%{y:.1e} after %{x:.3~s}s";
  return [band, { x: times, y: levels, line: { shape: "hv" }, hovertemplate }].map((properties) =>
    trace(name, properties),
  );
}

function drawHeatmap(board, race, name) {
  const matches = matcher(find("#problem-filter"), "filter");
  const rows = board.labels.flatMap((label, p) => {
    if (!matches(label)) return [];
    const cells = race.order.map((s) => {
      const status = board.status[p][s];
      if (race.slowdown[p][s] !== null) return heatCell(race.slowdown[p][s], race.time[p][s]);
      if (!board.entered[p][s]) return element("td", { className: "absent" }, status);
      return element("td", { className: "unreached" }, "not reached", element("small", {}, status));
    });
    const choose = () => {
      view.set({ problem: label });
      find("#curves").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    return [[button(label, choose, { value: label, title: board.problems[p].join("\n") }), ...cells]];
  });
  const header = race.order.map((s) => entrant(board.solvers[s]));
  fillTable(find("#heatmap"), ["problem", ...header], rows, `${name} slow-downs`);
}

function drawCurves(board, race) {
  const problem = choice(find("#problem"), "problem", board.labels);
  find("#problem-name").textContent = board.problems[problem].join(" · ");
  const level = Number(race.accuracy);
  const line = { color: "#8993a2", width: 1, dash: "dot" };
  draw(
    find("#curves"),
    board.curves[problem].flatMap(curveTraces),
    { title: "time", type: "log", dtick: 1, tickformat: ".3~s", ticksuffix: "s" },
    { title: "certified suboptimality", type: "log", dtick: 3, tickformat: ".2~e" },
    {
      name: `${board.title} curves ${board.labels[problem]}`,
      shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: level, y1: level, line }],
    },
  );
}

function drawProfile(board, race, name) {
  const traces = race.profiles.map(([x, y], s) => {
    const hovertext = x.map((factor, i) => `${Math.round(100 * y[i])}% within ${factor}x`);
    const look = { line: { shape: "hv" }, marker: { maxdisplayed: 8 } };
    return trace(board.solvers[s], { x, y, hovertext, hoverinfo: "text+name", ...look });
  });
  const ticks = traces[0].x.at(-1) > 150 ? { dtick: 1 } : { tickvals: [1, 2, 5, 10, 20, 50, 100] };
  draw(
    find("#profile"),
    traces,
    { title: "factor of the best time", type: "log", ...ticks, tickformat: ",.3~r", ticksuffix: "x" },
    { title: "problems solved", range: [-0.03, 1.03], tickformat: ".0%" },
    { name: `${name} profile`, subject: board.title },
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
watchRace(["filter"], drawHeatmap);
watchRace(["filter", "problem"], () => {
  for (const row of document.querySelectorAll("#heatmap tbody button")) {
    row.ariaCurrent = row.value === find("#problem").selectedOptions[0].label;
  }
});
