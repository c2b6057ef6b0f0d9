// A box for each step of a problem. The engine marks whichever are filled in.

import { button, errorLine, h, typeset } from "./dom.js";
import { ask } from "./engine.js";

let boxesMade = 0;

// `groups` is a list of { html, steps }: a heading or a part of a question, and its boxes.
export function markingForm(problem, groups) {
  const boxes = new Map();
  const summary = h("div", { className: "summary", role: "status" });

  function box({ key, symbol, meaning, choices }) {
    const id = `claim-${(boxesMade += 1)}`;
    const options = choices && [["", ""], ...choices].map(([value, text]) => h("option", { value }, text));
    const input = choices ? h("select", { id }, options) : h("input", { id, autocomplete: "off", spellcheck: false });
    const verdict = h("div", { className: "said symreg", id: `${id}-said` });
    input.name = key;
    input.setAttribute("aria-describedby", verdict.id);
    const label = h("label", { htmlFor: id }, typeset("span", symbol), " ", h("small", {}, meaning));
    const element = h("div", { className: "box" }, label, input, verdict);
    boxes.set(key, { input, verdict, element });
    return element;
  }

  async function mark(hint) {
    const filled = [...boxes].filter(([, { input }]) => input.value.trim());
    const claims = Object.fromEntries(filled.map(([key, { input }]) => [key, input.value]));
    const { error, marks = {}, html } = await ask({ action: "check", ...problem, claims, hint });
    for (const [key, { verdict, element }] of boxes) {
      element.dataset.verdict = marks[key]?.verdict ?? "";
      verdict.innerHTML = marks[key]?.html ?? "";
    }
    summary.replaceChildren(boxes.has(error?.claim) ? "" : error ? errorLine(error.message) : typeset("div", html));
    boxes.get(error?.claim)?.verdict.append(errorLine(error.message));
    const first = error?.claim ?? Object.keys(marks).find((key) => marks[key].first);
    boxes.get(first)?.input.focus();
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
    h("div", { className: "row actions" }, h("button", { className: "primary" }, "Mark my work"), button("Only a hint", () => mark(true))),
    summary,
  );
}
