// The form for one command, made from the fields that the engine lists.

import { addressOf } from "./address.js";
import { errorLine, h } from "./dom.js";
import { dataGrid } from "./grid.js";

const VERBS = { practice: "New questions", derive: "Show", table: "Show the table" };

// The quotes in a field's help are the shell's, and are not typed here.
const unquoted = (help) => help.split('"').map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

// A one-line box would turn line breaks into spaces, and so split "Very good" and close up an empty cell.
function pasteColumn(event) {
  const lines = event.clipboardData.getData("text/plain").trim().split(/\r\n?|\n/);
  if (lines.length < 2) return;
  event.preventDefault();
  document.execCommand("insertText", false, lines.join("; "));
}

function control(field, id, initial) {
  if (field.kind === "flag") {
    const element = h("input", { id, type: "checkbox", checked: Boolean(initial) });
    return { element, value: () => element.checked };
  }
  let element;
  if (field.choices.length) {
    const optional = field.kind !== "argument";
    const choices = field.choices.map(([value, name]) => [optional && value === field.default ? "" : value, name]);
    if (optional && !field.default) choices.unshift(["", "Automatic"]);
    element = h("select", { id }, choices.map(([value, name]) => h("option", { value, selected: value === "" }, name)));
    if (choices.some(([value]) => value === initial)) element.value = initial;
  } else {
    const lines = ["repeated", "arguments"].includes(field.kind) || field.metavar === "TABLE";
    const shared = { id, value: initial ?? "", placeholder: field.default || "", spellcheck: false, autocapitalize: "off" };
    element = lines ? h("textarea", { ...shared, rows: field.kind === "arguments" ? 6 : 2 }) : h("input", { ...shared, onpaste: pasteColumn });
  }
  return { element, value: () => element.value.trim() };
}

// `on.submit` gets the options and the view that was asked for, and `on.edit` the options.
export function showForm(form, catalogue, siblings, command, options, on) {
  const { about, fields, grid, examples, contents } = catalogue[command];
  const controls = {};
  const boxes = {};
  const unfold = (name) => boxes[name].closest("details")?.setAttribute("open", "");

  function complain(message, name) {
    form.querySelectorAll(".error").forEach((line) => line.remove());
    form.querySelectorAll("[aria-invalid]").forEach((element) => element.removeAttribute("aria-invalid"));
    if (!message) return;
    if (!(name && name in boxes)) name = (fields.find((field) => controls[field.name].value()) ?? fields[0]).name;
    const line = errorLine(message);
    boxes[name].append(line);
    unfold(name);
    const input = [...boxes[name].querySelectorAll("input, select, textarea")].find((each) => !each.closest("[hidden]"));
    input.setAttribute("aria-invalid", "true");
    input.focus();
    line.scrollIntoView({ block: "nearest" });
  }

  function fieldBox(field) {
    const id = `field-${field.name}`;
    const { element } = (controls[field.name] = field.file
      ? dataGrid(id, options[field.name], grid, (message) => complain(message, field.name))
      : control(field, id, options[field.name]));
    element.setAttribute("aria-describedby", `${id}-help`);
    const label = h(field.file ? "span" : "label", { htmlFor: id, id: `${id}-label`, className: "name" }, field.label);
    const help = h("small", { id: `${id}-help` }, unquoted(field.help));
    const inOrder = field.kind === "flag" ? [element, label, help] : [label, help, element];
    return (boxes[field.name] = h("div", { className: `field ${field.kind}` }, inOrder));
  }

  const link = (href, text, more) => h("a", { href, ...more }, text);
  const kinds = siblings.map((name) => link(`#${name}`, catalogue[name].title, name === command && { "aria-current": "page" }));
  const links = (named) => Object.entries(named).map(([name, given]) => link(addressOf(command, given), name));
  const [samples, entries] = [links(examples), links(contents)];
  const folded = fields.filter((field) => field.folded);
  const checkable = siblings.includes("regress");
  form.replaceChildren(
    kinds.length > 1 ? h("nav", { className: "kinds", "aria-label": "Kind of problem" }, kinds) : "",
    h("p", { className: "about" }, about),
    samples.length ? h("p", { className: "examples" }, "Examples: ", samples, link(`#${command}`, "Empty form")) : "",
    ...fields.filter((field) => !field.folded).map(fieldBox),
    h("details", { open: folded.some((field) => options[field.name]) }, h("summary", {}, "More options"), folded.map(fieldBox)),
    h(
      "div",
      { className: "row actions" },
      h("button", { className: "primary" }, VERBS[command] ?? "Work it out"),
      checkable && h("button", { value: "check" }, "Check my work"),
    ),
    entries.length ? h("nav", { className: "contents", "aria-label": "Topics" }, entries) : "",
  );

  const current = () => Object.fromEntries(fields.map(({ name }) => [name, controls[name].value()]).filter(([, value]) => value));
  form.oninput = () => on.edit(current());
  form.onsubmit = async (event) => {
    event.preventDefault();
    await controls.data?.settled();
    on.submit(current(), event.submitter?.value || "solution");
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  // Anywhere on the page, since a browser would leave it for a file dropped beside the grid.
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    if (!controls.data) return complain("This kind of problem takes no file.");
    unfold("data");
    controls.data.load(file);
  };
  return { complain, current };
}
