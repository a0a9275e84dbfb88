// The editor: CodeMirror, with the engine's messages and the selected state's lines.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  HighlightStyle,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField, countColumn } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  MatchDecorator,
  ViewPlugin,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { REORDERING, clamp } from "./dom.js";
import { asProgram } from "./paste.js";

/**
 * @typedef {object} Mark
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {number} line From 1.
 * @property {number} [column] From 1, in code points. Without it, the whole line is marked.
 * @property {string} [text] What is marked there.
 */

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--waiting-line)" },
  { tag: [tags.number, tags.string, tags.bool, tags.null], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--faint)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--accent)",
    fontWeight: "600",
  },
]);

/** @type {import("@codemirror/state").StateEffectType<number[]>} */
const light = StateEffect.define();
const LIT = Decoration.line({ class: "lit" });

const litLines = StateField.define({
  create: () => Decoration.none,
  update(lit, { changes, effects, newDoc }) {
    const lines = effects.findLast((effect) => effect.is(light))?.value;
    if (!lines) return lit.map(changes);
    const inside = /** @type {number[]} */ (lines).filter(
      (line) => line >= 1 && line <= newDoc.lines,
    );
    return Decoration.set(
      inside.map((line) => LIT.range(newDoc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

const TAB = 4;

/** The rest of a long line hangs one tab stop beyond its indentation. */
const indents = new MatchDecorator({
  regexp: /^[ \t]+/g,
  decorate(add, from, _, [indent]) {
    const hang = (Math.floor(countColumn(indent, TAB) / TAB) + 1) * TAB;
    add(from, from, Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }));
  },
});

const hanging = ViewPlugin.define(
  (view) => ({
    lines: indents.createDeco(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.lines = indents.createDeco(view);
    },
  }),
  { decorations: ({ lines }) => lines },
);

/** New lines are indented as the program's first function is, since Python can't mix the kinds. */
const ownIndent = indentUnit.compute(["doc"], (state) => {
  const [, unit] = state.sliceDoc(0, 10_000).match(/^(?:def|class) .*:\n+( +|\t+)\S/m) ?? [];
  return unit ?? " ".repeat(TAB);
});

/** @param {string} label */
function reading(label) {
  return [
    python(),
    syntaxHighlighting(colours),
    lineNumbers(),
    EditorView.lineWrapping,
    hanging,
    highlightSpecialChars({ addSpecialChars: REORDERING }),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/**
 * Python to read, select and copy.
 * @param {string} doc
 * @param {string} label
 */
export function listing(doc, label) {
  const extensions = [reading(label), EditorState.readOnly.of(true), EditorView.editable.of(false)];
  return new EditorView({ doc, extensions }).dom;
}

/**
 * Whether what is pasted now would be the whole program.
 * @param {EditorState} state
 */
function isAllSelected(state) {
  const { from, to } = state.selection.main;
  return (state.sliceDoc(0, from) + state.sliceDoc(to)).trim() === "";
}

/**
 * Whether a change pastes over the whole program, or undoes or redoes that.
 * @param {import("@codemirror/state").Transaction} change
 */
function isWholePaste(change) {
  const { startState, newDoc, changes } = change;
  if (change.isUserEvent("input.paste")) return isAllSelected(startState);
  let kept = "";
  changes.iterGaps((from, _, length) => (kept += startState.sliceDoc(from, from + length)));
  const isSwap = !kept.trim() && startState.doc.length > 0 && newDoc.length > 0;
  return isSwap && (change.isUserEvent("undo") || change.isUserEvent("redo"));
}

export class Editor {
  /**
   * @param {HTMLElement} parent
   * @param {(source: string, isPastedWhole: boolean) => void} onEdit
   */
  constructor(parent, onEdit) {
    this.extensions = [
      lintGutter(),
      reading("The program. Escape and then Tab leaves the editor."),
      history(),
      ownIndent,
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      litLines,
      EditorView.clipboardInputFilter.of((text, state) =>
        isAllSelected(state) ? asProgram(text) : text,
      ),
      placeholder("Write or paste a recursive function in Python."),
      // This key runs the program, wherever it is pressed.
      keymap.of([{ key: "Mod-Enter", run: () => true }]),
      keymap.of([
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged) onEdit(state.doc.toString(), transactions.some(isWholePaste));
      }),
    ];
    this.view = new EditorView({ parent });
  }

  /**
   * Starts afresh, with nothing to undo.
   * @param {string} doc
   */
  open(doc) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  /** @param {Pick<Mark, "line" | "column" | "text">} mark */
  #rangeOf({ line: number, column, text = "" }) {
    const { doc } = this.view.state;
    const line = doc.line(clamp(number, 1, doc.lines));
    if (!column) return { from: line.to - line.text.trimStart().length, to: line.to };
    const from = line.from + [...line.text].slice(0, column - 1).join("").length;
    return { from, to: Math.min(from + text.length, line.to) };
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    const diagnostics = marks.map(({ severity, message, ...place }) => ({
      severity,
      message,
      ...this.#rangeOf(place),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /**
   * Lights some lines, and brings the first into view unless the reader is typing.
   * @param {number[]} lines
   */
  light(lines) {
    const { view } = this;
    view.dispatch({ effects: light.of(lines) });
    if (lines.length === 0 || view.hasFocus) return;
    // CodeMirror's own scrolling would also move a page that embeds this one.
    const { top, bottom } = view.lineBlockAt(this.#rangeOf({ line: lines[0] }).from);
    const pane = view.scrollDOM;
    if (top < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight) {
      pane.scrollTop = top - (pane.clientHeight * 2) / 3;
    }
  }

  /** @param {Pick<Mark, "line" | "column">} place */
  goTo(place) {
    this.view.dispatch({ selection: { anchor: this.#rangeOf(place).from }, scrollIntoView: true });
    this.view.focus();
  }
}
