// The problem lives after the # of the address, which a browser never sends anywhere.

const LONGEST = 1_000_000;

export function readAddress() {
  const [command, query] = location.hash.slice(1).split("?");
  const { filename, base64, ...options } = Object.fromEntries(new URLSearchParams(query));
  if (base64) options.data = { name: filename, base64 };
  return { command, options, asked: query !== undefined };
}

export function addressOf(command, { data, ...options }) {
  const file = data?.base64 ? { filename: data.name, base64: data.base64 } : data && { data };
  const whole = `#${command}?${new URLSearchParams({ ...file, ...options })}`;
  return whole.length > LONGEST ? `#${command}?${new URLSearchParams(options)}` : whole;
}

export function writeAddress(command, options) {
  const address = addressOf(command, options);
  if (address !== location.hash) history.pushState(null, "", address);
}
