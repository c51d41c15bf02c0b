// Draws what the bot sends. Places come as shares of the plot area, from its top left corner.
// Names and labels only ever become text nodes.

export const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const marker = ({ colour, shape }) =>
  svg(
    "svg",
    { class: "marker", viewBox: "-1.5 -1.5 3 3", "aria-hidden": "true" },
    svg("polygon", { points: shape, fill: colour }),
  );

export function place(node, { across, down }) {
  if (across !== undefined) node.style.left = `${across * 100}%`;
  if (down !== undefined) node.style.top = `${down * 100}%`;
  return node;
}

// Replaces a node's children only when what they show has changed, which keeps focus and typing.
function redraw(node, what, children) {
  const key = JSON.stringify(what);
  if (node.shows !== key) node.replaceChildren(...children());
  node.shows = key;
}

export function drawAxes({ x, y }) {
  $("x-name").textContent = x.name;
  $("y-name").textContent = y.name;
  const tick = (label, at) => place(html("span", {}, label), at);
  redraw($("x-ticks"), x, () => x.ticks.map(([across, label]) => tick(label, { across })));
  redraw($("y-ticks"), y, () => y.ticks.map(([down, label]) => tick(label, { down })));
  $("y-ticks").style.width = `${Math.max(2, ...y.ticks.map(([, label]) => label.length)) + 1}ch`;
  redraw($("grid"), [x, y], () => [
    ...x.ticks.map(([across]) => svg("path", { d: `M${across * 1000} 0V1000` })),
    ...y.ticks.map(([down]) => svg("path", { d: `M0 ${down * 1000}H1000` })),
  ]);
}

// The tool is the name of the class that a tap adds, or null for only reading scores.
export function drawTools(classes, tool) {
  const choice = (value, ...face) =>
    html("label", {}, html("input", { type: "radio", name: "tool", value }), ...face);
  redraw($("tools"), classes, () => [
    ...classes.map((each) => choice(each.name, marker(each), html("bdi", {}, each.name))),
    choice("", "Scores"),
  ]);
  for (const input of $("tools").querySelectorAll("input")) {
    input.checked = input.value === (tool ?? "");
  }
}

export function drawFeatures(names) {
  const input = () => html("input", { type: "number", step: "any", required: "" });
  redraw($("features"), names, () =>
    names.map((name) => html("label", {}, html("bdi", {}, name), input())),
  );
}

const nodes = new Map(); // of the points, by id

// Points on one spot stand around it, one marker for each class, with how many there are.
function spread(points) {
  const spots = new Map();
  for (const point of points) {
    const key = `${point.across} ${point.down}`;
    if (!spots.has(key)) spots.set(key, []);
    spots.get(key).push(point);
  }
  for (const here of spots.values()) {
    const classes = [...new Set(here.map((point) => point.class))].sort();
    const radius = classes.length > 1 ? 0.3 + 0.14 * classes.length : 0;
    classes.forEach((each, index) => {
      const angle = (2 * Math.PI * index) / classes.length;
      const alike = here.filter((point) => point.class === each);
      for (const { id } of alike) {
        const node = nodes.get(id);
        node.style.margin = `${radius * Math.sin(angle)}rem ${-radius * Math.cos(angle)}rem`;
        node.classList.toggle("beside", classes.length > 1);
        node.dataset.count = alike.length > 1 ? alike.length : "";
      }
    });
  }
}

export function drawPoints({ board, fit, you }, points, { movable, chosen }) {
  const wrong = new Set(fit?.wrong);
  const own = new Set(you.own);
  const left = new Set(nodes.keys());
  for (const point of points) {
    if (!left.delete(point.id)) {
      const node = html("div", { class: "point", role: "button", "data-id": point.id });
      nodes.set(point.id, $("points").appendChild(node));
    }
    const node = nodes.get(point.id);
    const look = board.classes[point.class] ?? board.unstyled;
    redraw(node, look, () => [marker(look)]);
    place(node, point);
    node.setAttribute("aria-label", point.text);
    node.tabIndex = own.has(point.id) ? 0 : -1;
    node.classList.toggle("own", own.has(point.id));
    node.classList.toggle("movable", movable(point.id));
    node.classList.toggle("wrong", wrong.has(point.id));
    node.classList.toggle("chosen", point.id === chosen);
    node.classList.toggle("waiting", point.waiting);
  }
  spread(points);
  for (const id of left) {
    if (nodes.get(id) === document.activeElement) $("plot-area").focus({ preventScroll: true });
    nodes.get(id).remove();
    nodes.delete(id);
  }
  $("points").classList.toggle("crowded", board.points.length > 80);
}

// The points that the bot has yet to take, and how many changes wait in all.
export function drawWaiting({ classes, unstyled }, points, changes) {
  const pending = (point) => {
    const look = classes.find((each) => each.name === point.label) ?? unstyled;
    const about = { class: "pending", role: "img", "aria-label": `${point.label}, waiting` };
    return place(html("div", about, marker(look)), point);
  };
  redraw($("pending"), [points, classes], () => points.map(pending));
  $("waiting").hidden = !changes;
  $("waiting").textContent = `${changes} ${changes === 1 ? "change is" : "changes are"} waiting`;
}

export function drawFit(fit) {
  const path = ({ kind, colour, d }) =>
    svg("path", { class: kind, d, [kind === "region" ? "fill" : "stroke"]: colour });
  // A formula may wrap before a term's sign, but not inside a number such as 1e-5.
  const terms = (text) => text.split(/ (?=[-+] )/).flatMap((term) => [html("span", {}, term), " "]);
  const piece = ([isCode, text]) => (isCode ? html("code", {}, ...terms(text)) : text);
  $("fit").replaceChildren(...fit.paths.map(path));
  if (fit.verdict && $("verdict").textContent !== fit.verdict) {
    $("verdict").textContent = fit.verdict;
  }
  $("working").replaceChildren(...fit.working.map((line) => html("p", {}, ...line.map(piece))));
  $("working").hidden = !fit.working.length;
}

// Shows scores above a place, out of the way of a finger, or below it where there is no room.
export function drawScores({ title, scores }, at, classes) {
  const row = ({ name, score, wins }) => {
    const look = classes.find((each) => each.name === name);
    const cells = [look ? marker(look) : "", html("bdi", {}, name), html("span", {}, score)];
    return html("p", { class: wins ? "winner" : "" }, ...cells);
  };
  const box = $("scores");
  box.replaceChildren(html("p", { class: "dim" }, title), ...scores.map(row));
  box.hidden = false;
  const { clientWidth, clientHeight } = $("plot-area");
  const left = at.across * clientWidth - box.offsetWidth / 2;
  const above = at.down * clientHeight - box.offsetHeight - 28;
  box.style.left = `${Math.max(0, Math.min(left, clientWidth - box.offsetWidth))}px`;
  box.style.top = `${above < 0 ? at.down * clientHeight + 28 : above}px`;
}
