// Colours XQuery. It reserves no word and nests markup in code, so this keeps a stack of what is open.
import { StreamLanguage, type StringStream } from "@codemirror/language";

export const KEYWORDS = new Set(
  `allowing ancestor and array array-node as ascending at attribute base-uri boolean-node boundary-space by case cast
  castable catch collation comment construction context copy count declare default delete descending div document element
  else empty encoding eq every except external for function ge greatest group gt idiv if import in insert instance
  intersect into is le least let lt map mod modify module namespace ne null-node number-node object-node of option or order
  ordered private processing-instruction rename replace return satisfies schema sliding some stable switch text then to
  treat try tumbling typeswitch union unordered value variable version when where window with xquery`.split(
    /\s+/,
  ),
);

/** These are the only keywords that a parenthesis follows at the start of an expression. */
const BEFORE_PARENTHESIS = /^(if|switch|typeswitch|function|catch|by|as|default)$/;
const ENDS_CLAUSE = /^(ascending|descending|greatest|least|default)$/;
const NAME = /^[\p{L}_][\p{L}\p{N}_.-]*(?::[\p{L}_][\p{L}\p{N}_.-]*)?/u;

type Mode = keyof typeof MODES;

interface State {
  readonly open: Mode[];
  /** Then `<` compares, and a word is an operator. */
  afterOperand: boolean;
}

type Reader = (stream: StringStream, state: State) => string | null;

const MODES = {
  code: readCode,
  tag: readTag,
  content: readContent,
  comment: readComment,
  'string"': until('"', "string"),
  "string'": until("'", "string"),
  'attribute"': readAttribute('"'),
  "attribute'": readAttribute("'"),
  markupComment: until("-->", "comment"),
  cdata: until("]]>", "string"),
};

export const xquery = StreamLanguage.define<State>({
  name: "xquery",
  startState: () => ({ open: [], afterOperand: false }),
  copyState: (state) => ({ ...state, open: [...state.open] }),
  token: (stream, state) => MODES[state.open.at(-1) ?? "code"](stream, state),
  languageData: { commentTokens: { block: { open: "(:", close: ":)" } } },
});

function enter(state: State, mode: string, token: string | null): string | null {
  state.open.push(mode as Mode);
  if (mode === "code") state.afterOperand = false;
  return token;
}

function leave(state: State, token: string | null): string | null {
  state.open.pop();
  state.afterOperand = true;
  return token;
}

function readCode(stream: StringStream, state: State): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match("(:")) return enter(state, "comment", "comment");
  if (stream.eat(/["']/)) return enter(state, `string${stream.current()}`, "string");
  if (stream.eat("{")) return enter(state, "code", null);
  if (stream.eat("}")) return leave(state, null);
  const { afterOperand } = state;
  const markup = !afterOperand && openMarkup(stream, state);
  if (markup) return markup;
  state.afterOperand = true;
  if (stream.match(/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/i)) return "number";
  if (stream.eat("$")) return (stream.match(NAME), "variableName.special");
  if (stream.eat("@")) return (stream.match(NAME), "attributeName");
  if (stream.match(NAME)) return wordToken(stream, state, afterOperand);
  const symbol = stream.next()!;
  state.afterOperand = /[)\].?]/.test(symbol) || (symbol === "*" && !afterOperand);
  return null;
}

function wordToken(stream: StringStream, state: State, afterOperand: boolean): string | null {
  const word = stream.current();
  const isCalled = stream.match(/^\s*[(#](?!:)/, false);
  const isStep = /[/?:]/.test(stream.string.charAt(stream.start - 1));
  const leads = isCalled ? BEFORE_PARENTHESIS.test(word) : stream.match(/^\s*([$\w{"'%]|$)/, false);
  if (KEYWORDS.has(word) && !isStep && (afterOperand || leads)) {
    state.afterOperand = ENDS_CLAUSE.test(word);
    return "keyword";
  }
  if (isCalled) return "variableName.function";
  return word.startsWith("xs:") ? "typeName" : null;
}

function openMarkup(stream: StringStream, state: State): string | null {
  if (stream.match("<!--")) return enter(state, "markupComment", "comment");
  if (!stream.match(/^<(?=[\p{L}_])/u)) return null;
  stream.match(NAME);
  return enter(state, "tag", "tagName");
}

function readTag(stream: StringStream, state: State): string | null {
  if (stream.match("/>")) return leave(state, "tagName");
  if (stream.eat(">")) return enter(state, "content", leave(state, "tagName"));
  if (stream.eat(/["']/)) return enter(state, `attribute${stream.current()}`, "string");
  return stream.match(NAME) ? "attributeName" : (stream.next(), null);
}

function readContent(stream: StringStream, state: State): string | null {
  if (stream.match(/^(\{\{|[^<{])+/)) return null;
  if (stream.eat("{")) return enter(state, "code", null);
  if (stream.match(/^<\/[^>]*>?/)) return leave(state, "tagName");
  if (stream.match("<![CDATA[")) return enter(state, "cdata", "string");
  return openMarkup(stream, state) ?? (stream.next(), null);
}

function readAttribute(quote: string): Reader {
  const text = new RegExp(`^(\\{\\{|[^{${quote}])+`);
  return (stream, state) => {
    if (stream.match(text)) return "string";
    return stream.next() === quote ? leave(state, "string") : enter(state, "code", null);
  };
}

function readComment(stream: StringStream, state: State): string | null {
  if (stream.match("(:")) state.open.push("comment");
  else if (stream.match(":)")) state.open.pop();
  else stream.match(/^.[^(:]*/s);
  return "comment";
}

function until(end: string, token: string): Reader {
  return (stream, state) => {
    if (!stream.skipTo(end)) return (stream.skipToEnd(), token);
    stream.match(end);
    return leave(state, token);
  };
}
