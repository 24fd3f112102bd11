// Plotly figures, with a legend, zoom and points that a keyboard or a finger can reach.
"use strict";

/** Plotly reads markup in its texts. */
function plain(text) {
  return text.replace(/[&<>]/g, (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[c]);
}

/** A trace in the style of the solver that it shows. */
function trace(name, properties) {
  const [color, symbol] = data.styles[name];
  return {
    name: plain(name),
    legendgroup: name,
    mode: "lines+markers",
    ...properties,
    line: { color, width: 2, ...properties.line },
    marker: { color, symbol, size: 6, ...properties.marker },
  };
}

function errorBars(name, sizes) {
  return { color: data.styles[name][0], thickness: 1, width: 2, ...sizes };
}

/** Round values between two powers of ten: the finest set of which there are at most `most`. */
function logTicks([low, high], most) {
  const run = (from, to, step) =>
    Array.from({ length: Math.floor(to / step) - Math.ceil(from / step) + 1 }, (_, i) => (Math.ceil(from / step) + i) * step);
  const [first, last] = [10 ** low, 10 ** high];
  if (high - low < 1) {
    const unit = 10 ** Math.floor(Math.log10((last - first) / most));
    return [1, 2, 5, 10].map((m) => run(first, last, m * unit)).find((ticks) => ticks.length <= most + 1);
  }
  const fine = run(low - 1, high, 1).flatMap((power) => [1, 2, 5].map((m) => m * 10 ** power));
  const inside = fine.filter((tick) => tick >= first && tick <= last);
  if (inside.length <= most) return inside;
  return run(low, high, Math.ceil((high - low) / most)).map((power) => 10 ** power);
}

/**
 * Draws in a div. `name` names the saved file, and a zoom lasts while `subject` stays the same.
 * A logarithmic axis may have a `format`, which then labels ticks that follow the zoom.
 * A trace's `hovertext` is also what the keyboard reads out.
 */
function draw(node, traces, x, y, { name, subject = name, shapes = [] } = {}) {
  if (!node.plot) node.plot = new Plot(node);
  node.plot.show({ traces, x, y, name: name ?? "plot", subject, shapes });
}

class Plot {
  constructor(node) {
    this.node = node;
    this.legend = element("div", { className: "legend", role: "group", ariaLabel: "Show or hide" });
    this.readout = element("output", {});
    const tools = element(
      "div",
      { className: "tools" },
      this.readout,
      button("Zoom in", () => this.scale(0.5)),
      button("Zoom out", () => this.scale(2)),
      button("Reset", () => this.zoomTo(null)),
      button("Save SVG", () => this.save()),
    );
    node.after(this.legend, tools);
    node.tabIndex = 0;
    node.role = "application";
    node.onkeydown = (event) => this.walk(event);
    node.onblur = () => (this.readout.value = "");
    view.watch(["hide"], () => this.figure && this.render());
  }

  show(figure) {
    if (figure.subject !== this.figure?.subject) this.zoom = this.cursor = null;
    this.figure = figure;
    this.node.ariaLabel = `${figure.name}. The arrow keys go from point to point.`;
    const listed = figure.traces.filter((t) => t.legendgroup && t.showlegend !== false);
    this.legend.replaceChildren(...listed.map((t) => this.legendEntry(t)));
    this.render();
    this.node.removeAllListeners("plotly_relayout");
    this.node.on("plotly_relayout", (change) => {
      if (change["xaxis.autorange"]) this.zoomTo(null);
      else if (Object.keys(change).some((key) => key.includes(".range"))) this.zoomTo(this.ranges());
    });
  }

  legendEntry({ legendgroup: value, marker, line }) {
    const toggle = () => {
      const hidden = view.all("hide");
      view.set({ hide: hidden.includes(value) ? hidden.filter((v) => v !== value) : [...hidden, value] });
    };
    const style = `background: ${marker?.color ?? line?.color}`;
    const symbol = element("i", { style, className: data.styles?.[value]?.[1] ?? "" });
    return button(element("span", { className: "entrant" }, symbol, value), toggle, { value });
  }

  render() {
    const hidden = view.all("hide");
    for (const entry of this.legend.children) entry.ariaPressed = !hidden.includes(entry.value);
    this.traces = this.figure.traces.filter((t) => !hidden.includes(t.legendgroup));
    const options = { responsive: true, displayModeBar: false, showTips: false, doubleClick: "autosize" };
    Plotly.react(this.node, this.traces, this.layout(), options);
  }

  layout() {
    const touch = matchMedia("(pointer: coarse)").matches;
    const axis = ({ title, format, ...rest }, side, zoom) => ({
      title: { text: title, standoff: 6 },
      gridcolor: "#edf0f4",
      zeroline: false,
      automargin: true,
      ...structuredClone(rest),
      // Fixed ticks would leave a close zoom with no label.
      ...(zoom && { range: [...zoom], autorange: false, tickmode: "auto", dtick: null }),
      ...(format && this.ticks(side, zoom, format)),
    });
    return {
      height: 380,
      xaxis: axis(this.figure.x, "x", this.zoom?.[0]),
      yaxis: axis(this.figure.y, "y", this.zoom?.[1]),
      shapes: this.figure.shapes,
      margin: { l: 50, r: 16, t: 12, b: 40 },
      font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#3a4554" },
      showlegend: false,
      // A finger scrolls the page, until there is something to pan.
      dragmode: !touch ? "zoom" : this.zoom ? "pan" : false,
      hovermode: "closest",
      hoverlabel: { namelength: -1 },
    };
  }

  /** Plotly's own ticks between decades lose their unit. */
  ticks(side, zoom, format) {
    const powers = this.traces.flatMap((t) => t[side]).filter((value) => value > 0).map(Math.log10);
    if (!powers.length) return {};
    const [low, high] = [Math.min, Math.max].map((pick) => powers.reduce((a, b) => pick(a, b)));
    const pad = Math.max(0.05 * (high - low), 0.05);
    const range = zoom ?? [low - pad, high + pad];
    const tickvals = logTicks(range, side === "x" ? Math.max(4, this.node.clientWidth / 80) : 7);
    return { range: [...range], autorange: false, tickmode: "array", tickvals, ticktext: tickvals.map(format).map(plain) };
  }

  ranges() {
    return [this.node.layout.xaxis, this.node.layout.yaxis].map((axis) => [...axis.range]);
  }

  zoomTo(ranges) {
    this.zoom = ranges;
    this.render();
  }

  /** About the point that the keyboard last reached, or else the middle. */
  scale(factor) {
    const zoomed = (range, side) => {
      const value = this.cursor && this.walkable()[this.cursor.trace]?.[side][this.cursor.point];
      const place = this.figure[side].type === "log" ? Math.log10(value) : value;
      const centre = Number.isFinite(place) ? place : (range[0] + range[1]) / 2;
      return range.map((end) => centre + factor * (end - centre));
    };
    this.zoomTo(this.ranges().map((range, index) => zoomed(range, "xy"[index])));
  }

  walkable() {
    return this.traces.filter((t) => t.hoverinfo !== "skip" && t.x.length);
  }

  walk(event) {
    const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    const traces = this.walkable();
    if (!moves[event.key] || event.altKey || event.metaKey || !traces.length) return;
    event.preventDefault();
    const [across, along] = this.cursor ? moves[event.key] : [0, 0];
    const index = ((this.cursor?.trace ?? 0) + across + traces.length) % traces.length;
    const { x, y, hovertext, legendgroup } = traces[index];
    const point = Math.max(0, Math.min((this.cursor?.point ?? 0) + along, x.length - 1));
    this.cursor = { trace: index, point };
    const text = hovertext?.[point] ?? `${x[point]}, ${y[point]}`;
    this.readout.value = legendgroup ? `${legendgroup}: ${text}` : text;
    Plotly.Fx.hover(this.node, [{ curveNumber: this.traces.indexOf(traces[index]), pointNumber: point }]);
  }

  save() {
    const { name } = this.figure;
    const layout = { ...this.layout(), showlegend: true, legend: { tracegroupgap: 0 } };
    const file = { format: "svg", filename: fileName(name), width: 800, height: 450 };
    Plotly.downloadImage({ data: this.traces, layout }, file);
  }
}
