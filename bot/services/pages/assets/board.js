// The whiteboard's controls. They only say what was done: the bot fits, scores and decides.

import * as draw from "./drawing.js";
import { $, place } from "./drawing.js";
import { follow } from "./live.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PENALTIES = $("penalty").dataset.values.split(" ");
const DRAG_PIXELS = 4;
const field = $("field");

const state = {}; // board, fit and you, as the bot last sent them
let tool; // the class that a tap adds; null to add nothing
let chosen = null; // the id of the point that Remove would take
let held = null; // a point on the move, with its place, until the bot has caught up
let grip = null; // the pointer that is down on a point
let looking = null; // the place, or the point, whose scores are shown
let cursor = { across: 0.5, down: 0.5 };
let errorTimer;

// One request is out at a time. A newer one with the same key replaces one that still waits, so
// a drag on a slow line skips steps and never falls behind.
let queue = [];
const waitsFor = (key) => queue.some((each) => each.key === key);

function ask(request, { key, then } = {}) {
  const waiting = queue.slice(1).find((each) => key && each.key === key);
  if (waiting) return Object.assign(waiting, { request, then });
  if (queue.push({ request, key, then }) === 1) sendNext();
}

function sendNext() {
  if (queue.length && !connection.send(queue[0].request)) drop();
}

function drop() {
  if (queue.some((each) => each.key !== "scores")) {
    complain("The connection is down, so your last change may not have arrived.");
  }
  queue = [];
  held = grip = null;
}

const connection = follow({
  address: () => "live",
  lost: drop,
  received({ answer, ...news }) {
    Object.assign(state, news);
    if (answer) {
      const done = queue.shift();
      sendNext();
      if (answer.error) complain(answer.error);
      else done.then?.(answer);
      if (done.key === "scores") return;
      if (!grip && !waitsFor(`move ${held?.id}`)) held = null;
    }
    if (news.fit) draw.drawFit(news.fit);
    if (news.fit && looking) look(looking);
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
  draw.drawPoints(state, { movable, chosen, held });
  $("note").textContent = board.note;
  $("invitation").hidden = board.points.length > 0;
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

function complain(text) {
  $("error").textContent = text;
  $("error").hidden = false;
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => ($("error").hidden = true), 3000 + 50 * text.length);
}

function placeOf(event) {
  const box = field.getBoundingClientRect();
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

// Shows the scores of a point ({id}) or of a place; null hides them.
function look(target) {
  looking = target?.id && !pointOf(target.id) ? null : target;
  if (!looking) return ($("scores").hidden = true);
  const request = target.id ? { id: target.id } : { at: reading(target) };
  const then = (answer) => {
    const at = target.id ? pointOf(target.id) : target;
    if (looking && at) draw.drawScores(answer, at, state.board.classes);
  };
  ask({ do: "scores", ...request }, { key: "scores", then });
}

function choose(id) {
  chosen = id;
  look(id && { id });
  show();
}

function tap(at) {
  if (tool === null || !canChange()) {
    choose(null);
    return look(at);
  }
  if (state.board.features.length <= 2) {
    look(null);
    return ask({ do: "add", at: reading(at), label: tool }, { then: ({ id }) => (chosen = id) });
  }
  // A tap gives two of the features. The form asks for the others.
  const then = ({ x }) => {
    $("typing").open = true;
    $("label").value = tool;
    const inputs = $("features").querySelectorAll("input");
    x.forEach((value, index) => (inputs[index].value = value));
    inputs[2].focus();
  };
  ask({ do: "scores", at: reading(at) }, { then });
}

function move(id, { across, down }) {
  held = { id, across, down: state.board.features.length > 1 ? down : pointOf(id).down };
  ask({ do: "move", id, at: reading(held) }, { key: `move ${id}` });
  show();
}

function remove(id) {
  if (id !== null) ask({ do: "remove", id });
}

// Each handler waits for the first board.
function on(node, name, handler) {
  node.addEventListener(name, (event) => state.board && handler(event));
}

on(field, "pointerdown", (event) => {
  $("cursor").hidden = true;
  const id = idOf(event);
  if (id === null || event.button !== 0) return;
  choose(id);
  if (!movable(id)) return;
  event.target.setPointerCapture(event.pointerId);
  grip = { id, x: event.clientX, y: event.clientY };
});

on(field, "pointermove", (event) => {
  if (grip && pointOf(grip.id)) {
    grip.moved ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_PIXELS;
    if (grip.moved) move(grip.id, placeOf(event));
  } else if (event.pointerType !== "touch") {
    look(idOf(event) ? { id: idOf(event) } : placeOf(event));
  }
});

// Chromium takes a quick drag for a fling, and would spend the next tap on stopping it.
on(field, "touchmove", (event) => grip && event.cancelable && event.preventDefault());

for (const name of ["pointerup", "pointercancel"]) {
  on(window, name, () => {
    if (!waitsFor(`move ${held?.id}`)) held = null;
    grip = null;
  });
}
on(field, "pointerleave", (event) => event.pointerType !== "touch" && look(null));
on(field, "click", (event) => idOf(event) === null && tap(placeOf(event)));

on(field, "focusin", (event) => {
  if (idOf(event) !== null) choose(idOf(event));
  place($("cursor"), cursor).hidden = !field.matches(":focus-visible");
});
on(field, "focusout", (event) => {
  $("cursor").hidden = true;
  if (!field.contains(event.relatedTarget)) look(null);
});

on(field, "keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const id = idOf(event);
  if (event.key in ARROWS) {
    const [right, lower] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 0.1 : 0.02));
    const from = id === null ? cursor : held?.id === id ? held : pointOf(id);
    const to = { across: within(from.across + right), down: within(from.down + lower) };
    if (id === null) {
      place($("cursor"), (cursor = to)).hidden = false;
      look(to);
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
on($("undo"), "click", () => ask({ do: "undo" }));
on($("clear"), "click", () => ask({ do: "clear", all: state.you.mentor }));
on($("lock"), "click", () => ask({ do: "lock", locked: !state.board.locked }));

on($("degree"), "input", ({ target }) => {
  $("degree-value").value = target.value;
  ask({ do: "degree", degree: target.valueAsNumber }, { key: "degree" });
});
on($("penalty"), "input", ({ target }) => {
  $("penalty-value").value = PENALTIES[target.value];
  ask({ do: "penalty", step: target.valueAsNumber }, { key: "penalty" });
});

on($("typing"), "toggle", () => ($("label").value ||= tool ?? ""));
on($("typed"), "submit", (event) => {
  event.preventDefault();
  const x = [...$("features").querySelectorAll("input")].map((input) => input.valueAsNumber);
  const then = ({ id }) => {
    tool = state.board.classes[pointOf(id)?.class]?.name ?? tool;
    choose(id);
  };
  ask({ do: "type", x, label: $("label").value }, { then });
});
