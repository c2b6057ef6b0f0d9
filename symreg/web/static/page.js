// Joins the address, the form and the result.

import { addressOf, readAddress } from "./address.js";
import { errorLine, h } from "./dom.js";
import { ask } from "./engine.js";
import { showForm } from "./form.js";
import { memoryOf } from "./memory.js";
import { practiceView, solutionView } from "./result.js";

const [panel, result] = ["problem", "result"].map((id) => document.getElementById(id));
const sections = [...document.querySelectorAll(".masthead a")];
const { commands: catalogue, error: failure } = await ask({ action: "catalogue" });
const WELCOMES = {
  solve: "Type the question as it is printed, or pick an example. “Work it out” shows every step. “Check my work” marks your own figures, and keeps the working out of sight.",
  practice: "Choose a topic for fresh questions. Answer any part, and it is marked.",
  derive: "Pick a topic, or type a model of your own. The proof appears here, with the reason for each step.",
  critical: "Give the degrees of freedom, and the critical value appears here.",
  pvalue: "Give your statistic, and its p-value appears here.",
};
const stale = h("p", { className: "stale", role: "status", hidden: true }, "The problem has been changed since this was worked out.");
let latest = 0;
let shown = null; // the command and its form

const here = () => location.hash || "#regress";
const sectionOf = (command) => sections.find((link) => link.dataset.commands.split(" ").includes(command));
const canonical = (options) => JSON.stringify(Object.entries(options).map(([name, value]) => [name, value.base64 ?? `${value}`]).sort());

// A link to a kind of problem, or to its section, leads back to where it was left.
function remember(command) {
  Object.assign(memoryOf("places"), { [command]: here(), [sectionOf(command).textContent]: here() });
  const places = memoryOf("places");
  sections.forEach((link) => (link.href = places[link.textContent] ?? link.hash));
  panel.querySelectorAll(".kinds a").forEach((link) => (link.href = places[link.hash.slice(1).split("?")[0]] ?? link.hash));
}

// `view` is given when the form was submitted.
async function work(command, options, view) {
  const { form } = shown;
  const turn = (latest += 1);
  const typed = canonical(form.current());
  const reply = await ask({ action: command === "practice" ? "practice" : "solve", command, options });
  if (turn !== latest) return;
  form.complain(reply.error?.message, reply.error?.field);
  // The seed that was picked goes in the address, so that a reload brings the same questions.
  const problem = { command, options: reply.seed ? { ...options, seed: reply.seed } : options };
  const address = addressOf(command, problem.options);
  if (view) {
    const last = memoryOf(here());
    delete last.draft;
    if (address !== location.hash) history.pushState(null, "", address);
    // Figures of one's own outlast a correction to the problem.
    Object.assign(memoryOf(here()), { view }, !reply.seed && { claims: { ...last.claims } });
  } else if (reply.seed) history.replaceState(null, "", address);
  remember(command);
  if (reply.error) return welcome(command);
  const kept = memoryOf(here());
  shown.solved = reply.seed ? null : kept.draft ? canonical(options) : typed;
  result.replaceChildren(stale, ...(reply.seed ? practiceView : solutionView)(problem, reply, kept));
  noteChange(form.current());
  if (view && command !== "table") result.focus({ preventScroll: true });
  const below = result.offsetTop > panel.offsetTop + panel.offsetHeight - 1;
  if (!below) scrollTo(0, 0);
  else if (view || readAddress().asked) result.scrollIntoView();
}

function noteChange(options) {
  stale.hidden = !shown.solved || shown.solved === canonical(options);
}

function welcome(command) {
  result.replaceChildren(h("p", { className: "welcome" }, WELCOMES[command] ?? WELCOMES.solve));
}

function visit() {
  const address = readAddress();
  const command = Object.hasOwn(catalogue, address.command) ? address.command : "regress";
  const section = sectionOf(command);
  sections.forEach((link) => (link === section ? link.setAttribute("aria-current", "page") : link.removeAttribute("aria-current")));
  document.title = `${catalogue[command].title}: symreg`;
  const focused = panel.contains(document.activeElement) && document.activeElement.textContent;
  const kept = memoryOf(here());
  // Regression and correlation are often asked of the same data.
  const alike = shown && shown.command !== command && catalogue[command].grid && catalogue[shown.command].grid;
  const data = alike && !address.asked && shown.form.current().data;
  if (data) kept.draft ??= { data };
  const { seed, ...options } = address.options; // left out of the form, so that new questions are new
  const form = showForm(panel, catalogue, section.dataset.commands.split(" "), command, kept.draft ?? options, {
    submit: (given, view) => work(command, given, view),
    edit(given) {
      memoryOf(here()).draft = given;
      noteChange(given);
      if (command === "table" && document.activeElement.tagName === "SELECT") work(command, given, "solution");
    },
  });
  shown = { command, form };
  remember(command);
  [...panel.querySelectorAll("a")].find((link) => link.textContent === focused)?.focus({ preventScroll: true });
  latest += 1;
  welcome(command);
  if (address.lost) form.complain(`The address was too short to hold ${address.lost}. Open it again.`, "data");
  else if (address.asked) work(command, kept.draft ? address.options : { ...form.current(), ...(seed && { seed }) });
  else if (command === "table") work(command, form.current());
}

// An example comes as it was written, whatever was done to it before.
panel.addEventListener("click", ({ target }) => {
  if (!target.matches(".examples a, .contents a")) return;
  delete memoryOf(target.hash).draft;
  if (target.hash === location.hash) setTimeout(visit);
});

if (failure) result.replaceChildren(errorLine(failure.message));
else {
  addEventListener("hashchange", visit);
  visit();
}
