// A connection to the bot that comes back by itself.

const status = document.getElementById("status");

function show(text, state) {
  status.textContent = text;
  document.body.dataset.connection = state;
}

// `address()` gives a relative address, or "" once there is nothing left to follow.
// `reloaded(page)` is handed a fresh copy of this page before each new connection.
export function follow({ address, received, reloaded = () => {}, lost = () => {} }) {
  let socket;
  let failures = 0;

  function connect() {
    if (!address()) return show("", "none");
    const url = new URL(address(), location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url);
    socket.onopen = () => {
      failures = 0;
      show("Live", "live");
    };
    socket.onmessage = (event) => received(JSON.parse(event.data));
    socket.onclose = retry;
  }

  function retry() {
    show("Reconnecting…", "lost");
    lost();
    setTimeout(reload, Math.min(250 * 2 ** failures++, 8000) * (0.5 + Math.random()));
  }

  function end() {
    show("This link has ended. Ask in the chat for a new one.", "ended");
    lost();
  }

  async function reload() {
    socket.onclose = socket.onmessage = null;
    socket.close();
    try {
      const response = await fetch(location.href);
      if (response.status === 404) return end();
      if (!response.ok) return retry();
      reloaded(new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch {
      return retry();
    }
    connect();
  }

  connect();
  return {
    reload,
    send(message) {
      const open = socket.readyState === WebSocket.OPEN;
      if (open) socket.send(JSON.stringify(message));
      return open;
    },
  };
}
