// What every page is built from: choices that live in the address, and tables.
// Users' text enters the document as text nodes only.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector, root = document) => root.querySelector(selector);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

function entrant(name) {
  const dot = element("i", { style: `background: ${data.styles[name][0]}` });
  const breakable = name.split(/(?=\[)|(?<==)/).flatMap((part) => [part, element("wbr", {})]);
  return element("span", { className: "entrant" }, dot, element("span", {}, ...breakable));
}

function fileName(text) {
  return text.replace(/[^\p{L}\p{N}.]+/gu, "-").replace(/^[-.]+|-$/g, "");
}

// Choices

/** The reader's choices. They are the address's query, so links, reloads and Back keep them. */
const view = {
  choices: new URLSearchParams(location.search),
  watchers: [],
  get: (key) => view.choices.get(key),
  all: (key) => view.choices.getAll(key),
  /** Each value is a text or a list of texts; an empty one removes its key. */
  set(changes) {
    for (const [key, values] of Object.entries(changes)) {
      view.choices.delete(key);
      for (const value of [values].flat()) if (value) view.choices.append(key, value);
    }
    view.update();
    const address = new URL(location.href);
    address.search = view.choices;
    history.replaceState(null, "", address);
  },
  /** Calls `render` now, and whenever one of the keys changes. */
  watch(keys, render) {
    view.watchers.push({ keys, render });
    view.update();
  },
  update() {
    for (const watcher of view.watchers) {
      const values = JSON.stringify(watcher.keys.map(view.all));
      if (values === watcher.shown) continue;
      watcher.shown = values;
      watcher.render();
    }
  },
};

addEventListener("popstate", () => {
  view.choices = new URLSearchParams(location.search);
  view.update();
});

/** Makes a select, or a group of buttons, show a key. Returns the index of the label chosen. */
function choice(control, key, labels, fallback = 0) {
  const given = labels.indexOf(view.get(key));
  const chosen = given < 0 ? fallback : given;
  const isSelect = control.tagName === "SELECT";
  const offered = JSON.stringify(labels);
  if (control.offered !== offered) {  // rebuilding a control would take the keyboard's focus from it
    control.offered = offered;
    const option = (label) => new Option(label);
    const toggle = (label) => button(label, () => view.set({ [key]: label }));
    control.replaceChildren(...labels.map(isSelect ? option : toggle));
  }
  if (isSelect) {
    control.autocomplete = "off";  // or Back restores the menu, and not what it shows
    control.selectedIndex = chosen;
    control.onchange = () => view.set({ [key]: labels[control.selectedIndex] });
  } else {
    [...control.children].forEach((child, index) => (child.ariaPressed = index === chosen));
  }
  return chosen;
}

/** Makes a search box show a key. Returns a test of whether a text holds every word typed. */
function matcher(input, key) {
  input.autocomplete = "off";
  input.value = view.get(key) ?? "";
  input.oninput = () => view.set({ [key]: input.value });
  const words = input.value.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

// Tables

const UNITS = { "µs": 1e-6, ms: 1e-3, kB: 1e3, MB: 1e6, GB: 1e9 };

function cellText(cell) {
  return [...cell.childNodes].map((node) => node.textContent.trim()).join(" ").trim();
}

/** The number that a cell starts with, in base units; NaN if there is none. */
function cellNumber(cell) {
  const [, number, unit] = cellText(cell).match(/^<?(-?[\d.]+(?:e[-+]?\d+)?) ?(\p{L}*)/u) ?? [];
  return Number(number) * (UNITS[unit] ?? 1);
}

function sortTable(table) {
  const heads = [...table.tHead.rows[0].cells];
  const column = heads.findIndex((head) => cellText(head) === table.order?.by);
  heads.forEach((head, index) => {
    head.ariaSort = index !== column ? null : table.order.sign > 0 ? "ascending" : "descending";
  });
  if (column < 0) return;
  const rows = [...table.tBodies[0].rows].filter((row) => row.cells[column]);
  rows.sort((...pair) => {
    const cells = pair.map((row) => row.cells[column]);
    const [a, b] = cells.map(cellNumber);
    const byText = cellText(cells[0]).localeCompare(cellText(cells[1]), "en", { numeric: true });
    // Cells with no number stay last, in either direction.
    return isNaN(a) - isNaN(b) || table.order.sign * (a - b || byText);
  });
  table.tBodies[0].append(...rows);
}

function saveTable(table) {
  // As in tables.py, text that a spreadsheet would run as a formula gets a leading apostrophe.
  const inert = (text) =>
    /^-([\d.e+ ±-]*)$/.test(text) ? text : text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  const columns = [...table.tHead.rows[0].cells].filter(cellText).map((head) => head.cellIndex);
  const quoted = (cell) => `"${inert(cellText(cell)).replaceAll('"', '""')}"`;
  const lines = [...table.rows].map((row) => `${[...row.cells].filter((cell) => columns.includes(cell.cellIndex)).map(quoted).join(",")}\n`);
  const href = `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${lines.join("")}`)}`;
  element("a", { href, download: `${fileName(table.dataset.name)}.csv` }).click();
}

/** Makes a table sortable and savable, and keeps its row headers in sight. */
function equipTable(table) {
  const names = find("tbody th", table)?.cellIndex;
  for (const head of table.tHead.rows[0].cells) {
    const by = cellText(head);
    head.classList.toggle("names", head.cellIndex === names);
    if (!by) continue;
    const sort = () => {
      table.order = { by, sign: table.order?.by === by ? -table.order.sign : 1 };
      sortTable(table);
    };
    head.append(element("button", { type: "button", onclick: sort }, ...head.childNodes));
  }
  sortTable(table);
  if (table.saver) return;
  table.saver = button("Save CSV", () => saveTable(table));
  table.parentElement.after(element("div", { className: "tools" }, table.saver));
}

/** A row is a list of texts and nodes, the first of which names it. A <td> is taken as it is. */
function fillTable(table, header, rows, name) {
  const cell = (content) => (content.tagName === "TD" ? content : element("td", {}, content));
  const row = ([first, ...rest]) =>
    element("tr", {}, element("th", { scope: "row" }, first), ...rest.map(cell));
  const head = element("tr", {}, ...header.map((text) => element("th", {}, text)));
  const nothing = element("td", { colSpan: header.length, className: "quiet" }, "Nothing matches.");
  const body = rows.length ? rows.map(row) : [element("tr", {}, nothing)];
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
  table.dataset.name = name;
  equipTable(table);
}

document.querySelectorAll("table[data-name]").forEach(equipTable);
