// Building elements. Strings always become text; only `typeset` takes HTML, and only the server's.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const typeset = (tag, html) => h(tag, { innerHTML: html, className: "symreg" });

export const button = (label, onclick, className = "") =>
  h("button", { type: "button", onclick, className }, label);

export const errorLine = (message) => h("p", { className: "error", role: "alert" }, message);
