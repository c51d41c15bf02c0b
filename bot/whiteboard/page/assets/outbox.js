// The requests that the bot has not answered yet. One is out at a time, and is sent again on each
// new connection. The bot knows a change by its `ref`, so it makes it once however often it comes.

const page = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
let count = 0;

const isChange = ({ request }) => request.do !== "scores";

// Waiting changes outlast a reload of the tab, unless the browser refuses all storage.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export function outbox(send) {
  let queue = JSON.parse(stored((storage) => storage.getItem(location.pathname))) ?? [];
  const changes = () => queue.filter(isChange);
  const keep = () => stored((storage) => storage.setItem(location.pathname, JSON.stringify(changes())));
  const sendFirst = () => queue.length && send({ ...queue[0].request, ref: queue[0].ref });

  return {
    sendFirst,
    waiting: () => changes().map((each) => each.request),

    // A request replaces an unsent one with the same `key`, if no other change came between
    // them. So a drag on a slow line skips steps and never falls behind.
    add(request, { key, then } = {}) {
      const last = queue.slice(1).findLast((each) => each.key === key || isChange(each));
      if (key && last?.key === key) Object.assign(last, { request, then });
      else if (queue.push({ request, key, then, ref: `${page}-${++count}` }) === 1) sendFirst();
      keep();
    },

    // Takes off the request that has just been answered, and gives it.
    answered() {
      const done = queue.shift();
      keep();
      sendFirst();
      return done;
    },

    clear() {
      queue = [];
      keep();
    },
  };
}
