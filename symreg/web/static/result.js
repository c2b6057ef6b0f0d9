// The right-hand side: a worked solution with its marking, or a sheet of practice questions.

import { button, errorLine, h, typeset } from "./dom.js";
import { ask, download } from "./engine.js";
import { markingForm } from "./marking.js";

const FORMATS = { html: "HTML", pdf: "PDF", latex: "LaTeX", markdown: "Markdown", text: "Text", json: "JSON" };

// `extras` names further buttons, each with the options that it adds.
function downloads({ command, options }, extras = {}) {
  const said = h("span");
  const format = h("select", { "aria-label": "Format" }, Object.entries(FORMATS).map(([value, name]) => h("option", { value }, name)));
  async function save(more) {
    const error = await download({ command, options: { ...options, ...more }, format: format.value });
    said.replaceChildren(error ? errorLine(error.message) : "");
  }
  const buttons = Object.entries({ Download: {}, ...extras }).map(([label, more]) => button(label, () => save(more)));
  return h("span", { className: "row download" }, format, buttons, said);
}

function working(html, problem) {
  const page = typeset("div", html);
  const sections = [...page.querySelectorAll("section")];
  const stepwise = h("input", { type: "checkbox", onchange: () => reveal(stepwise.checked ? 1 : sections.length) });
  const next = button("Next step", showNext, "primary");

  function reveal(count) {
    sections.forEach((section, index) => (section.hidden = index >= count));
    next.hidden = count >= sections.length;
  }
  function showNext() {
    const count = sections.filter((section) => !section.hidden).length;
    reveal(count + 1);
    if (next.hidden) Object.assign(sections[count], { tabIndex: -1 }).focus();
    sections[count].scrollIntoView({ block: "nearest" });
  }
  reveal(sections.length);
  const choice = sections.length > 1 && h("label", {}, stepwise, " One step at a time");
  return h("div", {}, h("div", { className: "row toolbar" }, choice, downloads(problem)), page, next);
}

function switcher(views) {
  const buttons = Object.keys(views).map((name) => button(name, () => choose(name)));
  function choose(chosen) {
    Object.entries(views).forEach(([name, view], index) => {
      view.hidden = name !== chosen;
      buttons[index].setAttribute("aria-pressed", name === chosen);
    });
  }
  choose(Object.keys(views)[0]);
  return [h("div", { className: "switch" }, buttons), ...Object.values(views)];
}

export function solutionView(problem, { title, html, steps }) {
  const heading = h("h1", {}, title);
  if (!steps.length) return [heading, working(html, problem)];
  const advice = "Type any of your own figures, exactly as you wrote them. Leave the rest empty.";
  const views = { "Worked solution": working(html, problem), "Check my work": markingForm(problem, [{ html: advice, steps }]) };
  return [heading, ...switcher(views)];
}

function question({ html, parts, problem }, index) {
  const answer = h("details", { className: "answer", ontoggle: solve }, h("summary", {}, "Worked solution"));
  async function solve() {
    answer.ontoggle = null;
    const reply = await ask({ action: "solve", ...problem });
    answer.append(reply.error ? errorLine(reply.error.message) : working(reply.html, problem));
  }
  return h("div", { className: "question" }, h("h2", {}, `Question ${index + 1}`), typeset("div", html), markingForm(problem, parts), answer);
}

export function practiceView(paper, { seed, problems }) {
  const sheets = downloads(paper, { "Download with answers": { answers: true } });
  return [h("h1", {}, "Practice"), h("div", { className: "row toolbar" }, `Seed ${seed}`, sheets), ...problems.map(question)];
}
