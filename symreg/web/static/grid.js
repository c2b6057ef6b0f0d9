// A small spreadsheet. Its value is tab-separated text or, for data too long to show, a file.

import { button, h } from "./dom.js";
import { ask, upload } from "./engine.js";

const MOVES = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };

export function dataGrid(id, initial, blank, complain) {
  const body = h("tbody");
  const table = h("div", { className: "grid" }, h("table", {}, body));
  const attached = h("p", { className: "attached" });
  const picker = h("input", { type: "file", id: `${id}-file`, onchange: () => load(picker.files[0]) });
  let file = null;

  const cells = () => [...body.rows].map((row) => [...row.cells].map((cell) => cell.firstChild.value));
  const focus = (row, column) => body.rows[row]?.cells[column]?.firstChild.focus();
  const split = (text) => text.split("\n").map((line) => line.split("\t"));

  function addRow(values, width) {
    const row = body.rows.length;
    const inputs = Array.from({ length: width }, (_, column) =>
      h("input", {
        value: values[column] ?? "",
        autocomplete: "off",
        spellcheck: false,
        "aria-label": `Row ${row + 1}, column ${column + 1}`,
        oninput: () => row === body.rows.length - 1 && addRow([], width),
        onpaste: (event) => paste(event, row, column),
        onkeydown(event) {
          if (!(event.key in MOVES) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          focus(row + MOVES[event.key], column);
        },
      }),
    );
    body.append(h("tr", {}, inputs.map((input) => h("td", {}, input))));
  }

  function show(value) {
    file = value.base64 === undefined ? null : value;
    table.hidden = Boolean(file);
    attached.textContent = file ? `Using ${file.name}, which is not shown here.` : "";
    const rows = file ? [] : value;
    const width = Math.max(blank ? 2 : 4, ...rows.map((row) => row.length));
    const height = Math.max(5, rows.findLastIndex((row) => row.some(Boolean)) + 2);
    body.replaceChildren();
    for (let row = 0; row < height; row += 1) addRow(rows[row] ?? [], width);
  }

  async function read(source, place) {
    const { error, rows } = await ask({ action: "cells", data: source });
    complain(error?.message);
    if (!error) show(rows ? place(rows) : source);
  }

  async function load(chosen) {
    if (chosen) await read(await upload(chosen), (rows) => rows);
    picker.value = "";
  }

  async function paste(event, top, left) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\n\t]|\d,? +[-−\d]/.test(text.trim())) return;
    event.preventDefault();
    await read(await upload(new File([text], "the pasted text")), (pasted) => {
      const rows = top || left || pasted[0].length === 1 ? cells() : [];
      pasted.forEach((values, down) => {
        const row = (rows[top + down] ??= []);
        values.forEach((value, along) => (row[left + along] = value));
      });
      return rows;
    });
    focus(top, left);
  }

  function addColumn() {
    const rows = cells();
    show(rows.map((row) => [...row, ""]));
    focus(0, rows[0].length);
  }

  const element = h(
    "div",
    {
      id,
      className: "data",
      role: "group",
      "aria-labelledby": `${id}-label`,
      ondragover: (event) => event.preventDefault(),
      ondrop(event) {
        event.preventDefault();
        load(event.dataTransfer.files[0]);
      },
    },
    table,
    attached,
    h(
      "div",
      { className: "row" },
      button("Add a column", addColumn),
      button("Clear", () => show(split(blank))),
      h("label", { className: "file" }, "Open a file", picker),
    ),
  );
  show(initial?.base64 ? initial : split(initial ?? blank));

  function value() {
    const text = cells().map((row) => row.join("\t")).join("\n").replace(/(\n\t*)+$/, "");
    return file ?? (text.trim() === blank ? "" : text);
  }
  return { element, value };
}
