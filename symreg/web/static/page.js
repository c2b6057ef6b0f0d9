// Joins the address, the form and the result.

import { readAddress, writeAddress } from "./address.js";
import { errorLine, h } from "./dom.js";
import { ask } from "./engine.js";
import { showForm } from "./form.js";
import { practiceView, solutionView } from "./result.js";

const result = document.getElementById("result");
const sections = [...document.querySelectorAll(".masthead a")];
const { commands: catalogue, error: failure } = await ask({ action: "catalogue" });
const WELCOMES = {
  solve: "Type the question as it is printed, or pick an example. The working appears here, and you can have your own figures marked.",
  practice: "Choose a topic for fresh questions. Answer any part, and it is marked.",
  derive: "Pick a topic, or type a model of your own. The proof appears here, with the reason for each step.",
};
let latest = 0;

async function work(command, options, form, submitted) {
  const turn = (latest += 1);
  const reply = await ask({ action: command === "practice" ? "practice" : "solve", command, options });
  if (turn !== latest) return;
  form.complain(reply.error?.message, reply.error?.field);
  // The seed that was picked goes in the address, so that a reload brings the same questions.
  const problem = { command, options: reply.seed ? { ...options, seed: reply.seed } : options };
  if (submitted || reply.seed) writeAddress(command, problem.options);
  if (reply.error) return welcome(command);
  result.replaceChildren(...(command === "practice" ? practiceView : solutionView)(problem, reply));
  if (submitted) result.focus({ preventScroll: true });
  if (submitted || result.offsetTop > innerHeight) result.scrollIntoView();
}

function welcome(command) {
  const words = WELCOMES[command] ?? WELCOMES.solve;
  result.replaceChildren(h("p", { className: "welcome" }, words));
}

function visit() {
  const address = readAddress();
  const command = Object.hasOwn(catalogue, address.command) ? address.command : "regress";
  const section = sections.find((link) => link.dataset.commands.split(" ").includes(command));
  sections.forEach((link) => (link === section ? link.setAttribute("aria-current", "page") : link.removeAttribute("aria-current")));
  document.title = `${catalogue[command].title}: symreg`;
  const element = document.getElementById("problem");
  const hadFocus = element.contains(document.activeElement);
  const siblings = section.dataset.commands.split(" ");
  const form = showForm(element, catalogue, siblings, command, address.options, (options) => work(command, options, form, true));
  if (hadFocus) element.querySelector("[aria-current]")?.focus({ preventScroll: true });
  latest += 1;
  welcome(command);
  if (address.asked || command === "table") work(command, form.current(), form, false);
}

if (failure) result.replaceChildren(errorLine(failure.message));
else {
  addEventListener("hashchange", visit);
  visit();
}
