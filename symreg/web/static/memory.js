// What was typed, by the address at which it was typed. It lasts as long as the browser's tab.

const NAME = "symreg";
const SAVED_ADDRESSES = 50;

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(NAME));
  } catch {
    return null; // storage is turned off
  }
}

const memory = new Map(stored());

export function memoryOf(name) {
  const kept = memory.get(name) ?? {};
  memory.delete(name); // so that the latest come last
  memory.set(name, kept);
  return kept;
}

addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(NAME, JSON.stringify([...memory].slice(-SAVED_ADDRESSES)));
  } catch {
    // There is no room, and the address still holds the problem.
  }
});
