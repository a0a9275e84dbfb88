// The timeline's buttons and keys, and the sentence that says what has just happened.

import { MOST_PLAIN_CALLS } from "./calls.js";
import { data } from "./data.js";
import { setText } from "./diagram.js";
import { byId, clamp, clipped, counted, grouped } from "./dom.js";
import { inputsOf, labelOf, solutionOf } from "./graph.js";
import { closingScore, hasQuestions, toggleQuiz } from "./quiz.js";
import { isAtEnd, redraw, seek, session, setMode } from "./session.js";
import { showWrittenSolution } from "./written.js";

/** Steps a second. */
const SPEEDS = [0.5, 1, 2, 4, 10, 30, 100, 1_000, 10_000];
/** The first speed is the lowest, from 2, that plays the whole run in this many seconds. */
const LONGEST_PLAY = 90;
const MODES = /** @type {const} */ (["plain", "memo", "loops"]);

const slider = /** @type {HTMLInputElement} */ (byId("time"));
const speedMenu = /** @type {HTMLSelectElement} */ (byId("speed"));
/** The pending animation frame, while the timeline plays. */
let playing = 0;

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  setText(byId("play"), "Play");
  byId("narration").ariaLive = "polite";
}

function play() {
  let [before, owed] = [performance.now(), 0];
  const tick = () => {
    const now = performance.now();
    owed += (Math.min(now - before, 500) / 1000) * SPEEDS[speedMenu.selectedIndex];
    before = now;
    if (owed >= 1) seek(session.time + Math.floor(owed));
    owed %= 1;
    if (isAtEnd()) pause();
    else playing = requestAnimationFrame(tick);
  };
  setText(byId("play"), "Pause");
  byId("narration").ariaLive = "off";
  seek(isAtEnd() ? 0 : session.time);
  playing = requestAnimationFrame(tick);
}

/** @param {() => void} action */
function pausing(action) {
  return () => {
    pause();
    action();
  };
}

/** @param {number} by */
function changeSpeed(by) {
  speedMenu.selectedIndex = clamp(speedMenu.selectedIndex + by, 0, SPEEDS.length - 1);
}

/** @type {[button: string | undefined, keys: string[], action: () => void][]} */
const COMMANDS = [
  ["play", [" ", "k"], () => (playing ? pause() : play())],
  ["first", ["Home"], pausing(() => seek(0))],
  ["back", ["ArrowLeft", "j"], pausing(() => seek(session.time - 1))],
  ["forward", ["ArrowRight", "l"], pausing(() => seek(session.time + 1))],
  ["last", ["End"], pausing(() => seek(Infinity))],
  ["plain", ["1"], pausing(() => setMode("plain"))],
  ["memo", ["2"], pausing(() => setMode("memo"))],
  ["loops", ["3"], pausing(() => setMode("loops"))],
  ["quiz-toggle", ["q"], pausing(toggleQuiz)],
  [undefined, ["+", "="], () => changeSpeed(1)],
  [undefined, ["-"], () => changeSpeed(-1)],
];

/** @param {KeyboardEvent} event */
function runShortcut(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const owners = key === " " ? "button, select, #quiz *" : "select, #quiz input";
  if (target instanceof Element && target.matches(owners)) return;
  // Any other command would end the quiz.
  if (session.question && key !== "q") return;
  const command = COMMANDS.find(([, keys]) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  command[2]();
}

function describeStep() {
  const { timeline, time } = session;
  const state = timeline.steps[time - 1];
  const [name, value] = [clipped(labelOf(state), 50), clipped(state.value, 40)];
  const call = timeline.mode === "loops" ? undefined : timeline.tree.steps[time - 1];
  if (call?.isHit) return `Memo hit: ${name} is already known, ${value}.`;
  if (state.form.combine === "base") return `${name} is a base case: ${value}.`;
  if (state.form.combine === "recalled")
    return `The memo gives ${value} for ${name}, from another call.`;
  if (state.form.combine === "left out") return `${name} = ${value}. Its inputs are left out.`;
  if (!call) return `Fill in ${name} = ${value}, from ${counted(inputsOf(state).length, "input")}.`;
  if (call.end === time) return `${name} returns ${value}.`;
  if (call.isRepeat)
    return `${name} was solved before, but no memo holds it, so it is solved again.`;
  return call.parent
    ? `${clipped(labelOf(call.parent.state), 50)} calls ${name}.`
    : `Call ${name}.`;
}

function narrate() {
  if (session.question) return "Work out the next cell. Press Quiz again to stop.";
  const score = closingScore();
  if (score) return score;
  if (session.time === 0) return "Nothing is solved yet. Press Play, or step with the arrow keys.";
  if (!isAtEnd()) return describeStep();
  if (session.timeline.tree.isCut) {
    return `Still not done after ${grouped(MOST_PLAIN_CALLS)} calls, where this page stops.`;
  }
  return "Solved. Select any state to see how, or press Play to watch from the start.";
}

function addSolutionMenu() {
  const list = /** @type {HTMLSelectElement} */ (byId("solution"));
  const { length } = data.graph.solutions;
  // There may be more solutions than the page holds, so no total is given.
  const name = (/** @type {number} */ at) => (length > 1 ? `Solution ${at + 1}` : "Solution");
  data.graph.solutions.forEach((_, index) => list.add(new Option(name(index))));
  list.add(new Option("No highlight"));
  list.hidden = length === 0;
  showWrittenSolution(0);
  list.addEventListener("change", () => {
    pause();
    session.solution = solutionOf(list.selectedIndex);
    showWrittenSolution(list.selectedIndex);
    if (isAtEnd()) redraw();
    else seek(Infinity);
  });
}

export function controlsView() {
  for (const [id, , action] of COMMANDS) if (id) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", runShortcut);
  // A button that the mouse has pressed would keep the focus, and take Space for itself.
  document.addEventListener("click", ({ target, detail }) => {
    const pressed = target instanceof Element && detail > 0 ? target.closest("button") : null;
    if (!pressed?.closest("#quiz")) pressed?.blur();
  });
  slider.addEventListener(
    "input",
    pausing(() => seek(slider.valueAsNumber)),
  );
  speedMenu.append(...SPEEDS.map((speed) => new Option(`${grouped(speed)}/s`)));
  const needed = clamp(session.timeline.steps.length / LONGEST_PLAY, 2, Math.max(...SPEEDS));
  speedMenu.selectedIndex = SPEEDS.findIndex((speed) => speed >= needed);
  addSolutionMenu();
  byId("quiz-toggle").hidden = !hasQuestions();
  return () => {
    const { timeline, time } = session;
    slider.max = String(timeline.steps.length);
    slider.value = String(time);
    setText(byId("clock"), `${grouped(time)} / ${grouped(timeline.steps.length)}`);
    setText(byId("narration"), narrate());
    for (const mode of MODES) byId(mode).ariaPressed = String(mode === timeline.mode);
  };
}
