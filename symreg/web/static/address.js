// The problem lives after the # of the address, which a browser never sends anywhere.

const LONGEST = 1_000_000;
const tooLong = new Map(); // data that no address can hold, by the name that stands for it there

export function readAddress() {
  const [command, query] = location.hash.slice(1).split("?");
  const { filename, base64, omitted, ...options } = Object.fromEntries(new URLSearchParams(query));
  if (base64) options.data = { name: filename, base64 };
  if (tooLong.has(omitted)) options.data = tooLong.get(omitted);
  return { command, options, asked: query !== undefined, lost: !options.data && omitted };
}

export function addressOf(command, { data, ...options }) {
  const file = data?.base64 ? { filename: data.name, base64: data.base64 } : data && { data };
  const whole = `#${command}?${new URLSearchParams({ ...file, ...options })}`;
  if (whole.length <= LONGEST || !data?.base64) return whole;
  const omitted = `${data.name} (opened at ${(data.opened ??= new Date().toLocaleTimeString())})`;
  tooLong.set(omitted, data);
  return `#${command}?${new URLSearchParams({ omitted, ...options })}`;
}
