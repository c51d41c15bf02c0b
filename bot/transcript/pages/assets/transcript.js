// Keeps a transcript up to date. All its HTML is rendered, and escaped, by the bot.

import { follow } from "./live.js";

const MOST_LINES = 2000; // the bot has the same limit for `?since=`
const $ = (id) => document.getElementById(id);
const lines = () => [...$("lines").getElementsByClassName("line")];
const wide = matchMedia("(min-width: 60rem)");
const atEnd = () => innerHeight + scrollY >= document.body.scrollHeight - 80;
const toEnd = () => scrollTo(0, document.body.scrollHeight);

let following = Boolean($("main").dataset.live) && !location.hash && !location.search;
let outline = "";
let lastScroll = 0;

// Only scrolling up stops following: a plot that loads also moves the end away.
addEventListener("scroll", () => {
  following = atEnd() || (following && scrollY >= lastScroll);
  lastScroll = scrollY;
  if (following) $("latest").hidden = true;
});
new ResizeObserver(() => following && $("main").dataset.live && toEnd()).observe(document.body);
$("latest").onclick = toEnd;

wide.onchange = () => ($("contents").open = wide.matches);
wide.onchange();

// A link to a line that is on this page needs no new page.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?line=']");
  if (!link || event.ctrlKey || event.metaKey || !$(link.hash.slice(1))) return;
  event.preventDefault();
  following = false;
  $("contents").open = wide.matches;
  location.hash = link.hash;
  history.replaceState(null, "", link.href);
});

const idOf = (line) => line?.id.slice(1) ?? 0;

function replaceLines(page) {
  for (const id of ["main", "outline"]) $(id).replaceWith(page.getElementById(id));
}

const connection = follow({
  address: () => $("main").dataset.live.replace(/after=\d+/, `after=${idOf(lines().at(-1))}`),
  received(update) {
    if (update.reload || (following && lines().length > MOST_LINES)) {
      // The address bar may name one line. The copy must hold all that this page does, and the rest.
      return connection.reload(`?since=${idOf(lines()[0])}`, replaceLines);
    }
    $("lines").insertAdjacentHTML("beforeend", update.lines);
    if (update.outline !== outline) $("outline").innerHTML = outline = update.outline;
    if (update.lines && !following && !atEnd()) $("latest").hidden = false;
  },
});
