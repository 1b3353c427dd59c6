import "./editor.css";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Language, LANGUAGES } from "./languages.ts";
import { setup } from "./setup.ts";

/** Lines and columns start at 1. */
export interface Mark {
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

interface EditorProps {
  label: string;
  language: Language;
  /** The text is replaced when this changes to something else. */
  value: string;
  /** Gets a function, because the text of a large document is too costly to make at each key. */
  onChange?: (text: () => string) => void;
  hint?: string;
  mark?: Mark;
  extension?: Extension;
  takesFocus?: boolean;
}

/** A longer text is neither coloured nor wrapped: to parse it, or to wrap one such line, takes seconds. */
const LONGEST_RICH = 3_000_000;

const configured = new Compartment();

export function Editor({
  label,
  language,
  value,
  onChange,
  hint,
  mark,
  extension = [],
  takesFocus,
}: EditorProps) {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useRef(onChange);
  report.current = onChange;

  useLayoutEffect(() => {
    const extensions = [
      setup,
      configured.of([]),
      value.length > LONGEST_RICH ? [] : EditorView.lineWrapping,
      EditorState.readOnly.of(!onChange),
      // Text that has only CRLF keeps it.
      value.includes("\r\n") && !/(?<!\r)\n/.test(value) ? EditorState.lineSeparator.of("\r\n") : [],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && report.current?.(() => state.sliceDoc()),
      ),
    ];
    view.current = new EditorView({ parent: box.current!, doc: value, extensions });
    return () => view.current!.destroy();
  }, []);

  useEffect(() => {
    let isCurrent = true;
    void LANGUAGES[value.length > LONGEST_RICH ? "text" : language]().then((support) => {
      const effects = configured.reconfigure([support, extension, hint ? placeholder(hint) : []]);
      if (isCurrent) view.current!.dispatch({ effects });
    });
    return () => void (isCurrent = false);
  }, [language, hint]);

  useLayoutEffect(() => {
    const { state } = view.current!;
    if (state.sliceDoc() !== value)
      view.current!.dispatch({ changes: { from: 0, to: state.doc.length, insert: value } });
  }, [value]);

  useEffect(() => showMark(view.current!, mark), [mark]);
  useEffect(() => void (takesFocus && view.current!.focus()), [takesFocus]);
  return <div class="editor" ref={box} />;
}

function showMark(view: EditorView, mark: Mark | undefined): void {
  const { state } = view;
  if (!mark || mark.line > state.doc.lines) return view.dispatch(setDiagnostics(state, []));
  const line = state.doc.line(mark.line);
  // At the end of a line, the last character is marked.
  const from = Math.max(line.from, Math.min(line.from + mark.column - 1, line.to - 1));
  const [word] = /^[$@]?[\p{L}\p{N}_:.-]+|^.?/u.exec(state.sliceDoc(from, Math.min(line.to, from + 200)))!;
  const diagnostic = { from, to: from + word.length, severity: "error", message: mark.message } as const;
  view.dispatch(setDiagnostics(state, [diagnostic]), { effects: EditorView.scrollIntoView(from) });
}
