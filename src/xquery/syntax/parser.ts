import { CoppiceError, type Location } from "../../model/errors.ts";
import { Scanner } from "./scanner.ts";
import type { Namespaces, StaticContext } from "./static-context.ts";

/** Every later pass recurses over the tree, so its depth is limited here, once. */
export const MAX_NESTING = 1000;

/** The state that the grammar's functions share. They expand names as they go. */
export class Parser extends Scanner {
  context: StaticContext;
  /** What the enclosing direct constructors declare. */
  constructorNamespaces: Namespaces = new Map();
  /** What each start tag declares, by its position, once that is known. */
  readonly tagNamespaces = new Map<number, Namespaces>();
  /** The first static error that is not one of syntax. It is raised only if the whole text parses. */
  staticError: CoppiceError | undefined;
  depth = 0;

  constructor(text: string, context: StaticContext) {
    super(text, context.moduleUri);
    this.context = context;
    this.skipsNoBreakSpace = this.isMarkLogic;
  }

  get isMarkLogic(): boolean {
    return this.context.dialect === "1.0-ml";
  }

  report(code: string, message: string, location: Location): void {
    this.staticError ??= new CoppiceError(code, message, { location });
  }

  /** Checks that all of the text was read without an error. */
  finish(): void {
    if (!this.atEnd()) throw this.expected("an operator or the end of the query");
    if (this.staticError) throw this.staticError;
  }

  /** Counts one more level of nesting. The caller puts `depth` back. */
  descend(): void {
    if (++this.depth <= MAX_NESTING) return;
    throw new CoppiceError("XPDY0130", `The query nests more than ${MAX_NESTING} levels deep.`, {
      location: this.locationAt(this.position),
    });
  }

  /** One or more, with commas between them. */
  list<Element>(parseElement: (parser: Parser) => Element): Element[] {
    const elements = [parseElement(this)];
    while (this.take(",")) elements.push(parseElement(this));
    return elements;
  }

  /** None or more, with commas between them and brackets around them. */
  bracketed<Element>(open: string, close: string, parseElement: (parser: Parser) => Element): Element[] {
    this.expect(open);
    const elements = this.at(close) ? [] : this.list(parseElement);
    if (!this.take(close)) throw this.expected(`"," or "${close}"`);
    return elements;
  }
}
