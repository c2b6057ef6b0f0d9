// The form for one command, made from the fields that the engine lists.

import { addressOf } from "./address.js";
import { errorLine, h } from "./dom.js";
import { dataGrid } from "./grid.js";

const VERBS = { practice: "New questions", derive: "Show", table: "Show the table" };
const GRID_HELP = "Type or paste, with names in the first row, or drop a file here.";

// The quotes in a field's help are the shell's, and are not typed here.
const unquoted = (help) => help.split('"').map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

function control(field, id, initial) {
  if (field.kind === "flag") {
    const element = h("input", { id, type: "checkbox", checked: Boolean(initial) });
    return { element, value: () => element.checked };
  }
  let element;
  if (field.choices.length) {
    const usual = field.kind === "argument" ? [] : [h("option", { value: "" }, field.default ?? "default")];
    const others = field.choices.filter((choice) => !usual.length || choice !== field.default);
    element = h("select", { id }, usual, others.map((choice) => h("option", { value: choice }, choice)));
    if (initial) element.value = initial;
  } else {
    const lines = ["repeated", "arguments"].includes(field.kind) || field.metavar === "TABLE";
    const shared = { id, value: initial ?? "", placeholder: field.default || "", spellcheck: false };
    element = lines ? h("textarea", { ...shared, rows: field.kind === "arguments" ? 6 : 2 }) : h("input", shared);
    element.autocapitalize = "off";
  }
  return { element, value: () => element.value.trim() };
}

export function showForm(form, catalogue, siblings, command, options, submit) {
  const { about, fields, grid, examples, contents } = catalogue[command];
  const values = {};
  const boxes = {};

  function complain(message, name) {
    form.querySelectorAll(".error").forEach((line) => line.remove());
    form.querySelectorAll("[aria-invalid]").forEach((element) => element.removeAttribute("aria-invalid"));
    if (!message) return;
    const box = boxes[name] ?? boxes[fields.find((field) => values[field.name]())?.name ?? fields[0].name];
    box.append(errorLine(message));
    box.closest("details")?.setAttribute("open", "");
    const input = box.querySelector("input, select, textarea");
    input.setAttribute("aria-invalid", "true");
    input.focus();
  }

  function fieldBox(field) {
    const id = `field-${field.name}`;
    const { element, value } = field.file
      ? dataGrid(id, options[field.name], grid, (message) => complain(message, field.name))
      : control(field, id, options[field.name]);
    element.setAttribute("aria-describedby", `${id}-help`);
    const label = h(field.file ? "span" : "label", { htmlFor: id, id: `${id}-label`, className: "name" }, field.label);
    const help = h("small", { id: `${id}-help` }, field.file ? GRID_HELP : unquoted(field.help));
    values[field.name] = value;
    const inOrder = field.kind === "flag" ? [element, label, help] : [label, help, element];
    return (boxes[field.name] = h("div", { className: `field ${field.kind}` }, inOrder));
  }

  const link = (href, text, more) => h("a", { href, ...more }, text);
  const kinds = siblings.map((name) => link(`#${name}`, catalogue[name].title, name === command && { "aria-current": "page" }));
  const links = (named) => Object.entries(named).map(([name, given]) => link(addressOf(command, given), name));
  const [samples, entries] = [links(examples), links(contents)];
  const folded = fields.filter((field) => field.folded);
  form.replaceChildren(
    kinds.length > 1 ? h("nav", { className: "kinds", "aria-label": "Kind of problem" }, kinds) : "",
    h("p", { className: "about" }, about),
    samples.length ? h("p", { className: "examples" }, "Examples: ", samples) : "",
    ...fields.filter((field) => !field.folded).map(fieldBox),
    h("details", { open: folded.some((field) => options[field.name]) }, h("summary", {}, "More options"), folded.map(fieldBox)),
    h("button", { className: "primary" }, VERBS[command] ?? "Work it out"),
    entries.length ? h("nav", { className: "contents", "aria-label": "Topics" }, entries) : "",
  );

  const current = () => Object.fromEntries(fields.map(({ name }) => [name, values[name]()]).filter(([, value]) => value));
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(current());
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  return { complain, current };
}
