// A small spreadsheet. Its value is tab-separated text or, for data too long to show, a file.

import { button, h } from "./dom.js";
import { ask, upload } from "./engine.js";

const split = (text) => text.split("\n").map((line) => line.split("\t"));
const widen = (input) => (input.style.minWidth = `max(3.5rem, ${input.value.length + 2}ch)`);

function move({ key, shiftKey, target: { selectionStart, selectionEnd, value } }) {
  if (key === "Enter") return [shiftKey ? -1 : 1, 0];
  if (key === "ArrowUp" || key === "ArrowDown") return [key === "ArrowUp" ? -1 : 1, 0];
  if (key === "ArrowLeft" && !selectionEnd) return [0, -1];
  if (key === "ArrowRight" && selectionStart === value.length) return [0, 1];
}

// `blank` is the names over an empty grid of variables, and is empty for a table of counts.
export function dataGrid(id, initial, blank, complain) {
  const body = h("tbody");
  const table = h("div", { className: "grid" }, h("table", {}, body));
  const attached = h("p", { className: "attached" });
  const picker = h("input", { type: "file", id: `${id}-file`, onchange: () => load(picker.files[0]) });
  const adder = button("Add a column", addColumn);
  const clear = button("Clear", () => change(split(blank)));
  const undo = button("Undo", () => change(before));
  let file = null;
  let before = null;
  let reading = Promise.resolve();

  const cells = () => [...body.rows].map((row) => [...row.cells].map((cell) => cell.firstChild.value));
  const text = () => cells().map((row) => row.join("\t")).join("\n").replace(/(\n\t*)+$/, "");

  function focus(row, column) {
    const input = body.rows[row]?.cells[column]?.firstChild;
    input?.focus();
    input?.select();
  }

  function addRow(values, width) {
    const row = body.rows.length;
    const inputs = Array.from({ length: width }, (_, column) =>
      h("input", {
        value: values[column] ?? "",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: false,
        "aria-label": `Row ${row + 1}, column ${column + 1}`,
        oninput({ target }) {
          widen(target);
          if (row === body.rows.length - 1) addRow([], width);
        },
        onpaste: (event) => paste(event, row, column),
        onkeydown(event) {
          if (event.key === "Escape") return adder.focus();
          const step = !(event.ctrlKey || event.metaKey || event.altKey) && move(event);
          if (!step) return;
          event.preventDefault();
          focus(row + step[0], column + step[1]);
        },
      }),
    );
    inputs.forEach(widen);
    body.append(h("tr", {}, inputs.map((input) => h("td", {}, input))));
  }

  function show(value) {
    file = value.base64 === undefined ? null : value;
    table.hidden = adder.hidden = Boolean(file);
    undo.hidden = !before;
    attached.textContent = file ? `Using ${file.name}, which is not shown here.` : "";
    const rows = file ? [] : value;
    const width = Math.max(blank ? 2 : 4, ...rows.map((row) => row.length));
    const height = Math.max(5, rows.findLastIndex((row) => row.some(Boolean)) + 2);
    body.replaceChildren();
    for (let row = 0; row < height; row += 1) addRow(rows[row] ?? [], width);
  }

  function change(value) {
    before = file ?? cells();
    show(value);
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // One at a time, so that each finds the grid as the last left it.
  function read(request, use) {
    reading = reading
      .then(async () => {
        const reply = await ask(await request());
        complain(reply.error?.message);
        if (!reply.error) await use(reply);
      })
      .catch(() => complain("That file could not be opened."));
  }

  function load(chosen) {
    if (!chosen) return;
    let data;
    read(
      async () => ({ action: "cells", data: (data = await upload(chosen)) }),
      ({ rows }) => change(rows ?? data),
    );
    picker.value = "";
  }

  // A column under no name would be passed over.
  function withNames(rows, from) {
    const width = Math.max(...rows.map((row) => row.length));
    if (!blank || !rows[0].some((cell) => /\p{L}/u.test(cell))) return rows;
    for (let column = from, number = 2; column < width; column += 1) {
      while (rows[0].includes(`x${number}`)) number += 1;
      rows[0][column] ||= `x${number}`;
    }
    return rows;
  }

  function overlaid({ rows: pasted, top, left, clears }) {
    if (clears === "all") return pasted;
    const rows = cells();
    if (clears === "columns") rows.slice(top).forEach((row) => row.fill("", left, left + pasted[0].length));
    pasted.forEach((values, down) => values.forEach((value, along) => ((rows[top + down] ??= [])[left + along] = value)));
    return withNames(rows, Math.max(left, 1));
  }

  function paste(event, top, left) {
    const pasted = event.clipboardData.getData("text/plain");
    if (!/[\n\t;]|\d,? +[-−\d]|,.*,/.test(pasted.trim())) return;
    event.preventDefault();
    read(
      () => ({ action: "paste", text: pasted, grid: text(), top, left, variables: Boolean(blank) }),
      async (placing) => {
        change(placing.rows ? overlaid(placing) : await upload(new File([pasted], "the pasted text")));
        if (file) clear.focus();
        else focus(top, left);
      },
    );
  }

  function addColumn() {
    const rows = cells().map((row) => [...row, ""]);
    change(withNames(rows, rows[0].length - 1));
    focus(0, rows[0].length - 1);
  }

  const element = h(
    "div",
    { id, className: "data", role: "group", "aria-labelledby": `${id}-label` },
    table,
    attached,
    h("div", { className: "row" }, adder, clear, h("label", { className: "file" }, "Open a file", picker), undo),
  );
  show(initial?.base64 === undefined ? split(initial ?? blank) : initial);

  const value = () => file ?? (text().trim() === blank ? "" : text());
  return { element, value, load, settled: () => reading };
}
