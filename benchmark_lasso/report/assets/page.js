// Draws what Python computed. Names enter the document as text nodes, and Plotly escaped.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector, root = document) => root.querySelector(selector);
const MAX_STATUS_ROWS = 300;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function fillTable(table, header, rows) {
  const head = element("tr", {}, ...header.map((cell) => element("th", {}, cell)));
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...rows));
}

function textRow(cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

function entrant(name) {
  const dot = element("i", {});
  dot.style.background = data.styles[name][0];
  return element("span", { className: "entrant" }, dot, name);
}

function fillSelect(select, labels, show) {
  select.replaceChildren(...labels.map((label) => new Option(label)));
  select.onchange = () => show(select.selectedIndex);
  show(0);
}

/** Calls back with the index of the button pressed; returns the one pressed now. */
function onSwitch(group, choose) {
  const buttons = [...group.querySelectorAll("button")];
  buttons.forEach((button, index) => {
    button.onclick = () => {
      buttons.forEach((other) => other.setAttribute("aria-pressed", other === button));
      choose(index);
    };
  });
  return buttons.findIndex((button) => button.getAttribute("aria-pressed") === "true");
}

// Plots

function trace(name, properties) {
  const [color, symbol] = data.styles[name];
  return {
    name: name.replace(/[&<>]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[c]),
    legendgroup: name,
    mode: "lines+markers",
    ...properties,
    line: { color, width: 2, ...properties.line },
    marker: { color, symbol, size: 6, ...properties.marker },
  };
}

function draw(node, traces, x, y, shapes = []) {
  const axis = ({ title, ...rest }) => ({
    title: { text: title, standoff: 6 },
    gridcolor: "#edf0f4",
    zeroline: false,
    automargin: true,
    // On a touch screen, a drag must scroll the page.
    fixedrange: matchMedia("(pointer: coarse)").matches,
    ...rest,
  });
  // The legend gets room of its own, however many lines it wraps to.
  const entries = traces.filter((t) => t.showlegend !== false).map((t) => 55 + 5.5 * t.name.length);
  const perLine = Math.max(1, Math.floor((node.clientWidth - 60) / Math.max(1, ...entries)));
  const height = 400 + 19 * Math.ceil(entries.length / perLine);
  node.style.height = `${height}px`;
  const layout = {
    height,
    xaxis: axis(x),
    yaxis: axis(y),
    shapes,
    margin: { l: 50, r: 10, t: 24, b: 40 },
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#3a4554" },
    showlegend: true,
    legend: {
      orientation: "h", y: -0.17, yanchor: "top", tracegroupgap: 0, maxheight: height,
      font: { size: 11 },
    },
    hovermode: "closest",
    hoverlabel: { namelength: -1 },
  };
  Plotly.react(node, traces, layout, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage", "resetScale2d"]],
    toImageButtonOptions: { format: "svg" },
  });
}

// Speed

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

function showSpeed() {
  const state = { board: data.speed[0], problem: 0 };
  const filter = find("#problem-filter");
  const select = find("#problem");
  const heatRows = () => [...find("#heatmap").tBodies[0].rows];

  function drawHeatmap() {
    const { board } = state;
    const race = board.races[state.accuracy];
    const rows = board.labels.map((label, p) => {
      const cells = race.order.map((s) => {
        const status = board.status[p][s];
        if (race.slowdown[p][s] !== null) return heatCell(race.slowdown[p][s], race.time[p][s]);
        if (!board.entered[p][s]) return element("td", { className: "absent" }, status);
        const cause = element("small", {}, status);
        return element("td", { className: "unreached" }, "not reached", cause);
      });
      const name = element("th", { scope: "row", title: board.problems[p].join("\n") }, label);
      const onclick = () => {
        drawCurves(p);
        find("#curves").scrollIntoView({ block: "nearest", behavior: "smooth" });
      };
      return element("tr", { onclick }, name, ...cells);
    });
    const header = race.order.map((s) => entrant(board.solvers[s]));
    fillTable(find("#heatmap"), ["", ...header], rows);
    applyFilter();
  }

  function applyFilter() {
    const text = filter.value.toLowerCase();
    heatRows().forEach((row, p) => {
      row.hidden = !state.board.labels[p].toLowerCase().includes(text);
    });
  }

  function drawCurves(problem) {
    state.problem = select.selectedIndex = problem;
    heatRows().forEach((row, p) => row.classList.toggle("chosen", p === problem));
    find("#problem-name").textContent = state.board.problems[problem].join(" · ");
    const level = data.accuracies[state.accuracy];
    const line = { color: "#8993a2", width: 1, dash: "dot" };
    draw(
      find("#curves"),
      state.board.curves[problem].flatMap(curveTraces),
      { title: "time", type: "log", dtick: 1, tickformat: "~s", ticksuffix: "s" },
      { title: "certified suboptimality", type: "log", dtick: 3, tickformat: ".0e" },
      [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: level, y1: level, line }],
    );
  }

  function drawProfile() {
    const { board } = state;
    const hovertemplate = "%{y:.0%} within %{x:.3~r}x";
    const traces = board.races[state.accuracy].profiles.map(([x, y], s) =>
      trace(board.solvers[s], {
        x, y, hovertemplate, line: { shape: "hv" }, marker: { maxdisplayed: 8 },
      }),
    );
    const ticks = traces[0].x.at(-1) > 150 ? { dtick: 1 } : { tickvals: [1, 2, 5, 10, 20, 50, 100] };
    draw(
      find("#profile"),
      traces,
      { title: "factor of the best time", type: "log", ...ticks, tickformat: ",d", ticksuffix: "x" },
      { title: "problems solved", range: [-0.03, 1.03], tickformat: ".0%" },
    );
  }

  function showBoard(index) {
    state.board = data.speed[index];
    drawHeatmap();
    drawProfile();
    fillSelect(select, state.board.labels, drawCurves);
  }

  state.accuracy = onSwitch(find("#accuracy"), (index) => {
    state.accuracy = index;
    document.querySelectorAll("[data-accuracy]").forEach((node) => {
      node.hidden = Number(node.dataset.accuracy) !== index;
    });
    drawHeatmap();
    drawProfile();
    drawCurves(state.problem);
  });
  filter.oninput = applyFilter;
  showBoard(onSwitch(find("#criterion"), showBoard));
}

// Recovery

function showRecovery(board, index) {
  const root = find(`#recovery-${index}`);
  const labels = (items) => items.map((item) => item.label);
  const bars = (name, sizes) => ({ color: data.styles[name][0], thickness: 1, width: 2, ...sizes });

  fillSelect(find(".view", root), labels(board.views), (chosen) => {
    const { axes, points } = board.views[chosen];
    const title = `${axes[1]} against ${axes[0]}`;
    find(".view-title", root).textContent = title[0].toUpperCase() + title.slice(1);
    const traces = points.map(([name, x, xError, y, yError]) =>
      trace(name, {
        x: [x], y: [y], mode: "markers", marker: { size: 10 },
        error_x: bars(name, { array: [xError] }),
        error_y: bars(name, { array: [yError] }),
      }),
    );
    draw(find(".trade-off", root), traces, { title: axes[0] }, { title: axes[1] });
  });

  const problems = board.views.filter((view) => view.table);
  fillSelect(find(".detail", root), labels(problems), (chosen) => {
    const { header, rows } = problems[chosen].table;
    const named = rows.map(([name, ...cells]) => textRow([entrant(name), ...cells]));
    fillTable(find(".metrics", root), header, named);
  });

  if (!board.growth.length) return;
  fillSelect(find(".family", root), labels(board.growth), (chosen) => {
    const { curves, sizes } = board.growth[chosen];
    const traces = curves.map(([name, x, y, low, high]) => {
      const array = high.map((value, i) => value - y[i]);
      const arrayminus = low.map((value, i) => y[i] - value);
      const error_y = bars(name, { array, arrayminus, width: 0 });
      return trace(name, { x, y, error_y, hovertemplate: "%{y:.0%}" });
    });
    draw(
      find(".growth", root),
      traces,
      { title: "samples (n)", type: "log", tickvals: sizes },
      { title: "exact sign recovery", range: [-0.03, 1.03], tickformat: ".0%" },
    );
  });
}

// Status

function showStatus() {
  const { header, texts } = data.status;
  const rows = data.status.rows.map((row) => row.map((code) => texts[code]));
  const filter = find("#status-filter");
  filter.oninput = () => {
    const text = filter.value.toLowerCase();
    const matches = rows.filter((row) => row.join(" ").toLowerCase().includes(text));
    const shown = matches.slice(0, MAX_STATUS_ROWS).map(([status, ...cells]) => {
      const className = `standing ${status.replace(/\W+/g, "-")}`;
      return textRow([element("span", { className }, status), ...cells]);
    });
    fillTable(find("#status-table"), header, shown);
    find("#status-count").textContent =
      `Showing ${shown.length} of ${rows.length} runs. status.csv has them all.`;
  };
  filter.oninput();
  document.querySelectorAll(".tally button").forEach((button) => {
    button.onclick = () => {
      filter.value = filter.value === button.value ? "" : button.value;
      filter.oninput();
    };
  });
}

if (data.speed.length) showSpeed();
data.recovery.forEach(showRecovery);
showStatus();
