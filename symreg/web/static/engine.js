// The page's only way to the engine: JSON in, JSON out.

let waiting = 0;

export async function ask(request) {
  const status = document.getElementById("status");
  waiting += 1;
  status.textContent = "Working…";
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(request) });
    return await response.json();
  } catch {
    return { error: { message: "There is no answer. Is symreg serve still running, and is the data under 12 MB?" } };
  } finally {
    waiting -= 1;
    if (!waiting) status.textContent = "";
  }
}

export const upload = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

export async function download(request) {
  const { error, name, base64 } = await ask({ action: "download", ...request });
  if (error) return error;
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
