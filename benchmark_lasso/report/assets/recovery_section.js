// The recovery track, problem by problem.
"use strict";

data.recovery.forEach((board, index) => {
  const root = find(`#recovery-${index}`);
  const key = (name) => (index ? `${name}-${index}` : name);

  /** Shows the item that a menu of this section chooses. */
  function onChoice(name, items, show) {
    if (!items.length) return;
    const labels = items.map((item) => item.label);
    view.watch([key(name)], () => show(items[choice(find(`.${name}`, root), key(name), labels)]));
  }

  onChoice("view", board.views, ({ label, axes, points }) => {
    const title = `${axes[1]} against ${axes[0]}`;
    find(".view-title", root).textContent = title[0].toUpperCase() + title.slice(1);
    const traces = points.map(([name, x, xError, y, yError]) =>
      trace(name, {
        x: [x], y: [y], mode: "markers", marker: { size: 10 },
        error_x: errorBars(name, { array: [xError] }),
        error_y: errorBars(name, { array: [yError] }),
      }),
    );
    const name = `${board.title} ${axes[1]} ${label}`;
    draw(find(".trade-off", root), traces, { title: axes[0] }, { title: axes[1] }, { name });
  });

  onChoice("detail", board.views.filter((item) => item.table), ({ label, table }) => {
    const rows = table.rows.map(([name, ...cells]) => [entrant(name), ...cells]);
    fillTable(find(".metrics", root), table.header, rows, `${board.title} metrics ${label}`);
  });

  onChoice("family", board.growth, ({ label, curves, sizes }) => {
    const traces = curves.map(([name, x, y, low, high]) => {
      const array = high.map((value, i) => value - y[i]);
      const arrayminus = low.map((value, i) => y[i] - value);
      const error_y = errorBars(name, { array, arrayminus, width: 0 });
      return trace(name, { x, y, error_y, hovertemplate: "%{y:.0%}" });
    });
    draw(
      find(".growth", root),
      traces,
      { title: "samples (n)", type: "log", tickvals: sizes },
      { title: "exact sign recovery", range: [-0.03, 1.03], tickformat: ".0%" },
      { name: `${board.title} probability ${label}` },
    );
  });
});
