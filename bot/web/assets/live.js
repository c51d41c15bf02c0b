// A connection to the bot that notices when it has stalled, and comes back by itself.

// A browser reports nothing when traffic just stops, so the page keeps asking for an echo.
const PING = "ping";
const PING_MS = 1000;
const SILENCE_MS = 2500; // with no echo for this long, the page says so
const TIMEOUT_MS = 5000; // and after this long it starts again

const status = document.getElementById("status");

function show(text, state) {
  if (status.textContent !== text) status.textContent = text;
  document.body.dataset.connection = state;
}

// `address()` gives a relative address, or "" once there is nothing left to follow.
export function follow({ address, received, opened = () => {}, ended = () => {} }) {
  let socket;
  let timers = [];
  let failures = 0;

  // Each failure adds to the wait, so that a line which is only slow gets through in the end.
  const timeout = () => TIMEOUT_MS * Math.min(1 + failures / 2, 6);
  const request = (url, method) => fetch(url, { method, signal: AbortSignal.timeout(timeout()) });
  const showLost = () => show("Reconnecting…", "lost");

  function schedule(...steps) {
    timers.forEach(clearTimeout);
    timers = steps.map(([step, delay]) => setTimeout(step, delay));
  }

  const awaitBot = () => schedule([showLost, SILENCE_MS], [retry, timeout()]);

  function ping() {
    socket.send(PING);
    awaitBot();
  }

  function connect() {
    schedule();
    if (!address()) return show("", "none");
    const url = new URL(address(), location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url);
    awaitBot();
    socket.onopen = () => {
      ping();
      opened();
    };
    socket.onmessage = ({ data }) => {
      if (data !== PING) return received(JSON.parse(data));
      failures = 0;
      show("Live", "live");
      schedule([ping, PING_MS]);
    };
    socket.onclose = retry;
  }

  function disconnect() {
    schedule();
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function retry() {
    disconnect();
    showLost();
    schedule([connect, Math.min(250 * 2 ** failures++, 8000) * (0.5 + Math.random())]);
    // A socket that is refused is not told why.
    request(location.href, "HEAD").then((response) => response.status === 404 && end(), () => {});
  }

  function end() {
    disconnect();
    show("This link has ended. Ask in the chat for a new one.", "ended");
    ended();
  }

  connect();
  return {
    // Hands `take` a fresh copy of the page at `source`, and then connects again.
    async reload(source, take) {
      disconnect();
      schedule([showLost, SILENCE_MS]);
      try {
        const response = await request(source, "GET");
        if (!response.ok) return retry();
        take(new DOMParser().parseFromString(await response.text(), "text/html"));
      } catch {
        return retry();
      }
      connect();
    },
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
  };
}
