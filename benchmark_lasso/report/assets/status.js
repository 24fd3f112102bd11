// The status of every run.
"use strict";

const MAX_STATUS_ROWS = 300;

view.watch(["runs"], () => {
  const { header, texts } = data.status;
  const rows = data.status.rows.map((row) => row.map((code) => texts[code]));
  const matches = matcher(find("#status-filter"), "runs");
  const shown = rows.filter((row) => matches(row.join(" "))).slice(0, MAX_STATUS_ROWS);
  const badge = (status) =>
    element("span", { className: `standing ${status.replace(/\W+/g, "-")}` }, status);
  const cells = shown.map(([status, ...rest]) => [badge(status), ...rest]);
  fillTable(find("#status-table"), header, cells, `status ${view.get("runs") ?? ""}`);
  find("#status-count").textContent =
    `Showing ${shown.length} of ${rows.length} runs. status.csv has them all.`;
});

for (const tally of document.querySelectorAll(".tally button")) {
  tally.onclick = () => view.set({ runs: view.get("runs") === tally.value ? "" : tally.value });
}
