// A box for each step of a problem. The engine marks whichever are filled in.

import { button, errorLine, h, typeset } from "./dom.js";
import { ask } from "./engine.js";

let boxesMade = 0;

// `groups` is a list of { html, steps }: a heading or a part of a question, and its boxes.
// `typed` holds the figures by key, and is kept up to date.
export function markingForm(problem, groups, typed) {
  const boxes = new Map();
  const summary = h("div", { className: "summary", role: "status" });

  function box({ key, symbol, meaning, advice = "", choices }) {
    const id = `claim-${(boxesMade += 1)}`;
    const options = choices && [["", ""], ...choices].map(([value, text]) => h("option", { value }, text));
    const input = choices ? h("select", { id }, options) : h("input", { id, placeholder: advice, autocomplete: "off", spellcheck: false });
    const verdict = h("div", { className: "said symreg", id: `${id}-said` });
    Object.assign(input, { name: key, value: typed[key] ?? "" });
    input.oninput = () => {
      typed[key] = input.value;
      summary.replaceChildren();
      show(key);
    };
    input.setAttribute("aria-describedby", verdict.id);
    const label = h("label", { htmlFor: id }, typeset("span", symbol), " ", h(symbol ? "small" : "span", {}, meaning));
    const element = h("div", { className: advice ? "box column" : "box" }, label, input, verdict);
    boxes.set(key, { input, verdict, element });
    return element;
  }

  function show(key, mark) {
    const { verdict, element } = boxes.get(key);
    element.dataset.verdict = mark?.verdict ?? "";
    verdict.innerHTML = mark?.html ?? "";
  }

  function clear() {
    for (const { input } of boxes.values()) {
      input.value = "";
      input.oninput();
    }
  }

  async function mark(hint) {
    const filled = [...boxes].filter(([, { input }]) => input.value.trim());
    const claims = Object.fromEntries(filled.map(([key, { input }]) => [key, input.value]));
    const { error, marks = {}, html } = await ask({ action: "check", ...problem, claims, hint });
    for (const [key, { input }] of boxes) show(key, input.value === claims[key] ? marks[key] : undefined);
    summary.replaceChildren(boxes.has(error?.claim) ? "" : error ? errorLine(error.message) : typeset("div", html));
    boxes.get(error?.claim)?.verdict.append(errorLine(error.message));
    const first = error?.claim ?? Object.keys(marks).find((key) => marks[key].first);
    boxes.get(first)?.input.focus();
    boxes.get(first)?.element.scrollIntoView({ block: "nearest" });
  }

  return h(
    "form",
    {
      className: "marking",
      onsubmit(event) {
        event.preventDefault();
        mark(false);
      },
    },
    groups.map(({ html, steps }) => h("div", { className: "group" }, html && typeset("p", html), steps.map(box))),
    h(
      "div",
      { className: "row actions" },
      h("button", { className: "primary" }, "Mark my work"),
      button("Only a hint", () => mark(true)),
      button("Clear", clear),
      summary,
    ),
  );
}
