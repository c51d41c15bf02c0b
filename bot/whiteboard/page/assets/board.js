// The whiteboard's controls. They only say what was done: the bot fits, scores and decides.

import * as draw from "./drawing.js";
import { $, place } from "./drawing.js";
import { follow } from "./live.js";
import { outbox } from "./outbox.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PENALTIES = $("penalty").dataset.values.split(" ");
const DRAG_PIXELS = 4;
const plotArea = $("plot-area");

const state = {}; // board, fit and you, as the bot last sent them
let tool; // the class that a tap adds; null to add nothing
let chosen = null; // the id of the point that Remove would take
let drag = null; // the pointer that is down on a point
let scored = null; // the place, or the point, whose scores are shown
let cursor = { across: 0.5, down: 0.5 };
let errorTimer;

const requests = outbox((request) => connection.send(request));
const waitsFor = (action) => requests.waiting().some((request) => request.do === action);

// Asks for a change, and shows it as waiting. Pressing again while it waits adds nothing.
function change(request, options) {
  const isRepeat = JSON.stringify(requests.waiting().at(-1)) === JSON.stringify(request);
  if (!isRepeat) requests.add(request, options);
  show();
}

const connection = follow({
  address: () => "live",
  opened: requests.sendFirst,
  ended() {
    if (requests.waiting().length) showError("Your last changes did not reach the board.");
    requests.clear();
    if (state.board) show();
  },
  received({ answer, ...update }) {
    Object.assign(state, update);
    if (answer) {
      const done = requests.answered();
      if (answer.error) showError(answer.error);
      else done.then?.(answer);
      if (done.key === "scores" && !Object.keys(update).length) return;
    }
    if (update.fit) draw.drawFit(update.fit);
    if (update.fit && scored) showScores(scored);
    show();
  },
});

const canChange = () => !state.board.locked || state.you.mentor;
const movable = (id) => canChange() && (state.you.mentor || state.you.own.includes(id));
const pointOf = (id) => state.board.points.find((point) => point.id === id);
const idOf = (event) => Number(event.target.dataset.id) || null;
const within = (share) => Math.max(0, Math.min(1, share));

function show() {
  const { board, you } = state;
  const names = board.classes.map((each) => each.name);
  if (tool !== null && !names.includes(tool)) tool = names[0];
  if (!pointOf(chosen)) chosen = null;
  draw.drawAxes(board);
  draw.drawTools(board.classes, tool);
  draw.drawFeatures(board.features);
  const waiting = requests.waiting();
  draw.drawPoints(state, board.points.map(expected), { movable, chosen });
  draw.drawWaiting(board, waiting.filter((request) => request.label).map(newPoint), waiting.length);
  for (const action of ["undo", "clear", "lock"]) $(action).classList.toggle("waiting", waitsFor(action));
  $("note").textContent = board.note;
  $("invitation").hidden = board.points.length + waiting.length > 0;
  $("invitation").textContent = canChange() ? "Tap anywhere to add a point." : "Locked by a mentor.";
  for (const control of document.querySelectorAll("[data-changes]")) control.disabled = !canChange();
  $("remove").disabled = chosen === null || !movable(chosen);
  $("clear").textContent = you.mentor ? "Clear all" : "Clear mine";
  $("lock").hidden = !you.mentor;
  $("lock").textContent = board.locked ? "Unlock" : "Lock";
  if (!waitsFor("degree") && !waitsFor("penalty")) {
    $("degree").value = $("degree-value").value = board.degree;
    $("penalty").value = board.penalty.step;
    $("penalty-value").value = $("penalty").ariaValueText = board.penalty.text;
  }
}

// A point as it will be once the bot has caught up.
function expected(point) {
  const waiting = requests.waiting().filter((request) => request.id === point.id);
  const at = waiting.findLast((request) => request.at)?.at;
  const { across, down } = at ? placeAt(at) : point;
  const isFlat = state.board.features.length === 1;
  return { ...point, across, down: isFlat ? point.down : down, waiting: waiting.length > 0 };
}

const newPoint = ({ at, x, label }) => ({ ...placeAt(at ?? x), label });

function showError(text) {
  $("error").textContent = text;
  $("error").hidden = false;
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => ($("error").hidden = true), 3000 + 50 * text.length);
}

function placeOf(event) {
  const box = plotArea.getBoundingClientRect();
  return {
    across: within((event.clientX - box.left) / box.width),
    down: within((event.clientY - box.top) / box.height),
  };
}

// A place as the axes read it.
function reading({ across, down }) {
  const { x, y } = state.board;
  return [x.low + across * (x.high - x.low), y.high - down * (y.high - y.low)];
}

// The place of such a reading.
function placeAt([first, second = 0.5]) {
  const { x, y } = state.board;
  return {
    across: within((first - x.low) / (x.high - x.low)),
    down: within((y.high - second) / (y.high - y.low)),
  };
}

// Shows the scores of a point ({id}) or of a place; null hides them.
function showScores(target) {
  scored = target?.id && !pointOf(target.id) ? null : target;
  if (!scored) return ($("scores").hidden = true);
  const request = target.id ? { id: target.id } : { at: reading(target) };
  const then = (answer) => {
    const at = target.id ? pointOf(target.id) : target;
    if (scored && at) draw.drawScores(answer, at, state.board.classes);
  };
  requests.add({ do: "scores", ...request }, { key: "scores", then });
}

function choose(id) {
  chosen = id;
  showScores(id && { id });
  show();
}

function tap(at) {
  if (tool === null || !canChange()) {
    choose(null);
    return showScores(at);
  }
  if (state.board.features.length <= 2) {
    showScores(null);
    return change({ do: "add", at: reading(at), label: tool }, { then: ({ id }) => (chosen = id) });
  }
  // A tap gives two of the features. The form asks for the others.
  const then = ({ x }) => {
    $("typing").open = true;
    $("label").value = tool;
    const inputs = $("features").querySelectorAll("input");
    x.forEach((value, index) => (inputs[index].value = value));
    inputs[2].focus();
  };
  requests.add({ do: "scores", at: reading(at) }, { then });
}

function move(id, to) {
  change({ do: "move", id, at: reading(to) }, { key: `move ${id}` });
}

function remove(id) {
  if (id !== null) change({ do: "remove", id });
}

// Each handler waits for the first board.
function on(node, name, handler) {
  node.addEventListener(name, (event) => state.board && handler(event));
}

on(plotArea, "pointerdown", (event) => {
  $("cursor").hidden = true;
  const id = idOf(event);
  if (id === null || event.button !== 0) return;
  choose(id);
  if (!movable(id)) return;
  event.target.setPointerCapture(event.pointerId);
  drag = { id, x: event.clientX, y: event.clientY };
});

on(plotArea, "pointermove", (event) => {
  if (drag && pointOf(drag.id)) {
    drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_PIXELS;
    if (drag.moved) move(drag.id, placeOf(event));
  } else if (event.pointerType !== "touch") {
    showScores(idOf(event) ? { id: idOf(event) } : placeOf(event));
  }
});

// Chromium takes a quick drag for a fling, and would spend the next tap on stopping it.
on(plotArea, "touchmove", (event) => drag && event.cancelable && event.preventDefault());

for (const name of ["pointerup", "pointercancel"]) on(window, name, () => (drag = null));
on(plotArea, "pointerleave", (event) => event.pointerType !== "touch" && showScores(null));
on(plotArea, "click", (event) => event.target.closest(".point, .pending") || tap(placeOf(event)));

on(plotArea, "focusin", (event) => {
  if (idOf(event) !== null) choose(idOf(event));
  place($("cursor"), cursor).hidden = !plotArea.matches(":focus-visible");
});
on(plotArea, "focusout", (event) => {
  $("cursor").hidden = true;
  if (!plotArea.contains(event.relatedTarget)) showScores(null);
});

on(plotArea, "keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const id = idOf(event);
  if (event.key in ARROWS) {
    const [right, lower] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 0.1 : 0.02));
    const from = id === null ? cursor : expected(pointOf(id));
    const to = { across: within(from.across + right), down: within(from.down + lower) };
    if (id === null) {
      place($("cursor"), (cursor = to)).hidden = false;
      showScores(to);
    } else if (movable(id)) move(id, to);
  } else if (event.key === "Enter" || event.key === " ") {
    if (id === null) tap(cursor);
  } else if (event.key === "Delete" || event.key === "Backspace") {
    remove(id ?? chosen);
  } else if (event.key === "Escape") {
    choose(null);
  } else if (/^[1-9]$/.test(event.key)) {
    tool = state.board.classes[event.key - 1]?.name ?? tool;
    show();
  } else return;
  event.preventDefault();
});

on($("tools"), "change", (event) => (tool = event.target.value || null));
on($("remove"), "click", () => remove(chosen));
on($("undo"), "click", () => change({ do: "undo" }));
on($("clear"), "click", () => change({ do: "clear", all: state.you.mentor }));
on($("lock"), "click", () => change({ do: "lock", locked: !state.board.locked }));

on($("degree"), "input", ({ target }) => {
  $("degree-value").value = target.value;
  change({ do: "degree", degree: target.valueAsNumber }, { key: "degree" });
});
on($("penalty"), "input", ({ target }) => {
  $("penalty-value").value = PENALTIES[target.value];
  change({ do: "penalty", step: target.valueAsNumber }, { key: "penalty" });
});

on($("typing"), "toggle", () => ($("label").value ||= tool ?? ""));
on($("typed"), "submit", (event) => {
  event.preventDefault();
  const x = [...$("features").querySelectorAll("input")].map((input) => input.valueAsNumber);
  const then = ({ id }) => {
    tool = state.board.classes[pointOf(id)?.class]?.name ?? tool;
    choose(id);
  };
  change({ do: "type", x, label: $("label").value }, { then });
});
