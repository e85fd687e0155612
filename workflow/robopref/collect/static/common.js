// Building elements, and talking to the server.

// Text is only ever added as text, so nothing that a lab writes can become markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

// Tries until the server has answered in full. Sending a reply twice does no harm.
export async function request(address, message, read = (response) => response.json()) {
  const post = message && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(message),
  };
  const notice = document.getElementById("offline");
  for (;;) {
    try {
      const signal = address.startsWith("clips/") ? null : AbortSignal.timeout(30000);
      const response = await fetch(address, { ...post, signal });
      if (response.ok) {
        const content = await read(response);
        notice.hidden = true;
        return content;
      }
      if (response.status < 500) location.reload(); // the study has changed under this page
    } catch {
      // The server is away.
    }
    notice.hidden = false;
    await sleep(1);
  }
}
