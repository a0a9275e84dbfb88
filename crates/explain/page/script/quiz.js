// The quiz: which states does the next cell need, and what is its value?

import { button, byId, clipped, counted, html } from "./dom.js";
import { inputsOf, labelOf } from "./graph.js";
import { working } from "./inspector.js";
import { choose, isAtEnd, redraw, seek, session, setMode } from "./session.js";

/** @typedef {import("./session.js").Question} Question */

const DECOYS = 3;
/** A state with more inputs than this is not asked about. */
const MOST_INPUTS_ASKED = 24;
/** How far a decimal answer may be out, as a share of the true one. */
const TOLERANCE = 0.005;

const quiz = {
  asked: 0,
  right: 0,
  /** Whether the reader has gone wrong, or been told, on this question. */
  hasSlipped: false,
  feedback: "",
  /** The step at which the last quiz ended. */
  endedAt: -1,
  /** @type {import("./graph.js").State[]} */
  offered: [],
};

/**
 * The time at which the next state that has inputs is solved, after `time`.
 * @param {number} time
 */
function nextQuestionTime(time) {
  const { steps, solvedAt } = session.timeline;
  for (let at = time; at < steps.length; at++) {
    const count = solvedAt[steps[at].id] === at + 1 ? inputsOf(steps[at]).length : 0;
    if (count > 0 && count <= MOST_INPUTS_ASKED) return at + 1;
  }
  return undefined;
}

/**
 * A state's inputs, among the states that were solved most recently.
 * @param {import("./graph.js").State} state
 */
function candidatesFor(state) {
  const { steps, solvedAt } = session.timeline;
  const all = new Set(state.calls);
  const wanted = all.size + DECOYS;
  for (let at = session.time - 1; at >= 0 && all.size < wanted; at--) {
    if (solvedAt[steps[at].id] === at + 1) all.add(steps[at]);
  }
  return [...all].sort((a, b) => labelOf(a).localeCompare(labelOf(b), "en", { numeric: true }));
}

/** @param {number} after */
function ask(after) {
  const time = nextQuestionTime(after);
  if (time === undefined) {
    quiz.endedAt = session.timeline.steps.length;
    seek(Infinity);
    return;
  }
  const state = session.timeline.steps[time - 1];
  session.time = time - 1;
  session.selected = state;
  session.question = { state, stage: "inputs", picked: new Set() };
  Object.assign(quiz, { hasSlipped: false, feedback: "", offered: candidatesFor(state) });
  redraw();
}

export function toggleQuiz() {
  if (session.question) {
    quiz.endedAt = session.time;
    seek(session.time);
    return;
  }
  const isOver = isAtEnd() || nextQuestionTime(session.time) === undefined;
  if (isOver || session.timeline.mode === "plain") setMode("loops");
  Object.assign(quiz, { asked: 0, right: 0 });
  ask(isOver ? 0 : session.time);
}

/** How the last quiz went, until the timeline moves on. */
export function closingScore() {
  if (session.time !== quiz.endedAt) quiz.endedAt = -1;
  if (quiz.endedAt < 0 || quiz.asked === 0) return "";
  return `The quiz is over: ${quiz.right} of ${quiz.asked} right first time.`;
}

export function hasQuestions() {
  return nextQuestionTime(0) !== undefined;
}

/**
 * @param {string} answer
 * @param {string} value
 */
function isRightValue(answer, value) {
  const plain = (/** @type {string} */ text) =>
    text.replace(/[\s'"\u2066\u2069]/g, "").replace("−", "-");
  const [given, wanted] = [plain(answer), plain(value)];
  if (/^(True|False|None|-?inf)$/.test(value)) {
    return given.toLowerCase().replace(/infinity|∞/, "inf") === wanted.toLowerCase();
  }
  if (/^-?\d+$/.test(value)) return given.replace(/[,_]|^\+|\.0*$/g, "") === wanted;
  const [top, bottom = "1"] = given.split("/");
  const error = Math.abs(Number(top) / Number(bottom) - Number(value));
  return given === wanted || (given !== "" && error <= TOLERANCE * Math.abs(Number(value)));
}

/**
 * Moves on from the inputs to the value, or from the value to the worked answer.
 * @param {Question} question
 * @param {string} feedback
 */
function advance(question, feedback) {
  quiz.feedback = feedback;
  question.picked = new Set(question.state.calls);
  // Nobody could type a value that the page itself holds only in part.
  if (question.stage === "inputs" && !question.state.value.includes("…")) {
    question.stage = "value";
  } else {
    question.stage = "done";
    session.time += 1;
    quiz.asked += 1;
    quiz.right += Number(!quiz.hasSlipped);
  }
  redraw();
}

/**
 * What is wrong with the reader's answer, if anything.
 * @param {Question} question
 */
function faultIn({ state, stage, picked }) {
  if (stage === "value") {
    const answer = byId("quiz").querySelector("input")?.value ?? "";
    return isRightValue(answer, state.value) ? "" : `Not ${clipped(answer, 30) || "that"}.`;
  }
  const extra = [...picked].find((input) => !state.calls.includes(input));
  if (extra) return `It doesn't need ${labelOf(extra)}.`;
  const missing = inputsOf(state).length - picked.size;
  return missing > 0 ? `It needs ${counted(missing, "more state")}.` : "";
}

/** @param {Question} question */
function submit(question) {
  if (question.stage === "done") {
    ask(session.time);
    return;
  }
  const fault = faultIn(question);
  if (fault) {
    Object.assign(quiz, { hasSlipped: true, feedback: `✗ ${fault} Try again.` });
    redraw();
  } else {
    advance(question, question.stage === "inputs" ? "✓ Those are its inputs." : "✓ Right.");
  }
}

/** @param {Question} question */
function questionContent({ state, stage, picked }) {
  if (stage === "done") return [working(state)];
  const name = html("b", {}, [labelOf(state)]);
  if (stage === "value") {
    const field = html("input", { "aria-label": "Its value", autocomplete: "off" });
    return [html("p", {}, ["What is the value of ", name, "?"]), working(state), field];
  }
  const chips = [...new Set([...quiz.offered, ...picked])].map((input) =>
    button(clipped(labelOf(input), 40), () => choose(input), {
      "aria-pressed": String(picked.has(input)),
    }),
  );
  return [
    html("p", {}, ["Which states does ", name, " need? Pick them here or in the table."]),
    html("div", { class: "chips" }, chips),
  ];
}

/** @param {Question} question */
function quizButtons(question) {
  if (question.stage === "done") return [html("button", { class: "primary" }, ["Next"])];
  const giveUp = () => {
    quiz.hasSlipped = true;
    advance(question, "");
  };
  return [html("button", { class: "primary" }, ["Check"]), button("Show me", giveUp)];
}

export function quizView() {
  const form = byId("quiz");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (session.question) submit(session.question);
  });
  /** @type {Question["stage"] | undefined} */
  let shownStage;
  return () => {
    const { question } = session;
    const isSameStage = question?.stage === shownStage;
    shownStage = question?.stage;
    document.body.classList.toggle("quizzing", Boolean(question));
    byId("quiz-pane").hidden = !question;
    byId("quiz-toggle").ariaPressed = String(Boolean(question));
    if (!question) return;
    const controls = () => [...form.querySelectorAll("input"), ...form.querySelectorAll("button")];
    const focused = controls().findIndex((control) => control === document.activeElement);
    byId("score").textContent = `${quiz.right} of ${quiz.asked} right first time`;
    form.replaceChildren(
      ...questionContent(question),
      html("div", { class: "actions" }, [
        ...quizButtons(question),
        html("p", { id: "feedback", role: "status" }, [quiz.feedback]),
      ]),
    );
    const first = question.stage === "done" ? controls().length - 1 : 0;
    const keepsFocus = isSameStage && question.stage !== "value";
    controls()[keepsFocus ? focused : first]?.focus({ preventScroll: true });
    if (!isSameStage || focused >= 0) byId("feedback").scrollIntoView({ block: "nearest" });
  };
}
