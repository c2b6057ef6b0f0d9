// The right-hand side: a worked solution with its marking, or a sheet of practice questions.

import { button, errorLine, h, typeset } from "./dom.js";
import { ask, download } from "./engine.js";
import { markingForm } from "./marking.js";

const FORMATS = { html: "HTML", pdf: "PDF", latex: "LaTeX", markdown: "Markdown", text: "Text", json: "JSON" };
const VIEWS = { solution: "Worked solution", check: "Check my work" };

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

function switcher(views, kept) {
  const buttons = Object.keys(views).map((name) => button(VIEWS[name], () => choose(name)));
  function choose(chosen) {
    kept.view = chosen;
    Object.entries(views).forEach(([name, view], index) => {
      view.hidden = name !== chosen;
      buttons[index].setAttribute("aria-pressed", name === chosen);
    });
  }
  choose(kept.view ?? "solution");
  return [h("div", { className: "switch" }, buttons), ...Object.values(views)];
}

// `kept` is what is remembered for this address.
export function solutionView(problem, { title, html, groups }, kept) {
  const heading = h("h1", {}, title);
  if (!groups.length) return [heading, working(html, problem)];
  const advice = h("p", { className: "about" }, "Type any of your own figures, exactly as you wrote them. Leave the rest empty.");
  const check = h("div", { className: "check" }, advice, markingForm(problem, groups, (kept.claims ??= {})));
  return [heading, ...switcher({ solution: working(html, problem), check }, kept)];
}

function question({ html, parts, problem }, index, typed) {
  const answer = h("details", { className: "answer", ontoggle: solve }, h("summary", {}, "Worked solution"));
  async function solve() {
    if (!answer.open || answer.querySelector("section")) return;
    const reply = await ask({ action: "solve", ...problem });
    answer.replaceChildren(answer.firstChild, reply.error ? errorLine(reply.error.message) : working(reply.html, problem));
  }
  return h("div", { className: "question" }, h("h2", {}, `Question ${index + 1}`), typeset("div", html), markingForm(problem, parts, typed), answer);
}

export function practiceView(paper, { seed, problems }, kept) {
  const sheets = downloads(paper, { "Download with answers": { answers: true } });
  const questions = problems.map((each, index) => question(each, index, ((kept.answers ??= {})[index] ??= {})));
  return [h("h1", {}, "Practice"), h("div", { className: "row toolbar" }, `Seed ${seed}`, sheets), ...questions];
}
