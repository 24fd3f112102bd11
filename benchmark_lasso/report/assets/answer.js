// The four figures of an answer's page.
"use strict";

const [DARK, PALE, GREEN] = ["#1f4f8f", "#b4bfce", "#1b7a43"];
const LONGEST_LABEL = 16;
const LETTER_WIDTH = 7; // pixels

const short = (name) => (name.length > LONGEST_LABEL ? `${name.slice(0, 8)}…${name.slice(-7)}` : name);
const upright = (x, dash) => ({
  type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { color: "#5d6878", width: 1, dash },
});
const penalties = [upright(data.penalties[0], "dash"), upright(data.penalties[1], "dot")];
const first = Math.log10(data.alphas[0]);
const alphaAxis = (end) => ({
  title: "alpha", type: "log", range: [first, end], dtick: first - end > 2 ? 1 : "D2", minorloglabels: "complete",
});
const nameAxis = (names) => ({
  title: "",
  tickvals: [...names.keys()],
  ticktext: names.map((name) => plain(short(name))),
  range: [names.length - 0.5, -0.5],
});

function drawIntervals({ names, significant, estimate, ci_low, ci_high }) {
  const traces = names.map((name, k) => {
    const color = significant[k] ? GREEN : "#7b8798";
    return {
      x: [ci_low[k], estimate[k], ci_high[k]],
      y: [k, k, k],
      mode: "lines+markers",
      line: { color },
      marker: { color, size: [0, 9, 0], opacity: 1 },
      hovertext: Array(3).fill(`${plain(name)}: ${estimate[k]} (${ci_low[k]} to ${ci_high[k]})`),
      hoverinfo: "text",
    };
  });
  const options = { name: "Intervals", shapes: [upright(0, "solid")] };
  draw(find("#intervals"), traces, { title: "effect of one standard deviation" }, nameAxis(names), options);
}

function drawStability({ names, shares, selected, threshold }) {
  const bars = {
    type: "bar",
    orientation: "h",
    x: shares,
    y: [...names.keys()],
    marker: { color: selected.map((yes) => (yes ? DARK : PALE)) },
    hovertext: names.map((name, k) => `${plain(name)}: ${Math.round(100 * shares[k])}%`),
    hoverinfo: "text",
  };
  const x = { title: "share of halves", range: [0, 1.02], tickformat: ".0%" };
  const shapes = threshold === null ? [] : [upright(threshold, "dash")];
  draw(find("#stability"), [bars], x, nameAxis(names), { name: "Stability", shapes });
}

function drawPath(curves) {
  const node = find("#path");
  const alphas = data.alphas.slice(0, data.drawn);
  const last = Math.log10(alphas.at(-1));
  const lines = curves.toReversed().map(({ name, values, colour }) => ({
    x: alphas,
    y: values,
    mode: "lines",
    line: { color: colour ?? PALE, width: colour ? 2 : 1 },
    hovertext: values.map((value, k) => `${plain(name)}: ${value} at alpha ${data.alphas[k]}`),
    hoverinfo: "text",
  }));
  const labelled = curves.filter((curve) => curve.colour);
  const labels = {
    x: labelled.map(() => alphas.at(-1)),
    y: labelled.map((curve) => curve.label),
    text: labelled.map((curve) => ` ${plain(short(curve.name))}`),
    mode: "text",
    textposition: "middle right",
    textfont: { color: labelled.map((curve) => curve.colour) },
    cliponaxis: false,
    hoverinfo: "skip",
  };
  const room = LETTER_WIDTH * Math.max(0, ...labelled.map((curve) => short(curve.name).length));
  const end = last + ((last - first) * room) / Math.max(node.clientWidth - 70 - room, room, 1);
  const y = { title: "effect of one standard deviation" };
  draw(node, [...lines, labels], alphaAxis(end), y, { name: "Path", shapes: penalties });
}

function drawErrors({ mean, spread }) {
  const points = {
    x: data.alphas,
    y: mean,
    mode: "markers",
    marker: { color: DARK, size: 5 },
    error_y: { array: spread, color: PALE, thickness: 1, width: 0 },
    hovertext: mean.map((value, k) => `${value} at alpha ${data.alphas[k]}`),
    hoverinfo: "text",
  };
  const options = { name: "Cross-validation", shapes: penalties };
  const x = alphaAxis(Math.log10(data.alphas.at(-1)));
  draw(find("#errors"), [points], x, { title: "mean squared error" }, options);
}

if (data.intervals.names.length) drawIntervals(data.intervals);
drawStability(data.stability);
drawPath(data.curves);
drawErrors(data.errors);
