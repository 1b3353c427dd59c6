// This function's text is run inside the sandbox. It can use nothing from outside itself.

interface Saxon {
  readonly XError: new () => Error & { code?: unknown };
  readonly XPath: { evaluate(expression: string, context: null, options: { params: object }): unknown };
  getPlatform(): { readFile(uri: unknown): string };
}

/** The value of a variable: a string, or a document to parse. */
export type Parameter = string | { readonly xml: string; readonly baseUri: string | undefined };

export type Answer = { readonly result: string } | { readonly code?: string; readonly message: string };

/** Gives Saxon-JS stand-ins for Node. The function returned takes its parameters, and gives its `Answer`, as JSON. */
export function startSaxon(
  load: (node: object) => void,
  read: (uri: string) => string,
  callOut: (call: string) => string,
  parseUrl: (url: string, base?: string) => string | undefined,
  log: (level: string, message: string) => void,
): (expression: string, parameters: string) => string {
  class Url {
    declare readonly href: string;

    constructor(url: unknown, base?: unknown) {
      const parts = parseUrl(String(url), base === undefined ? base : String(base));
      if (parts === undefined) throw new TypeError("Invalid URL");
      Object.assign(this, JSON.parse(parts));
    }

    toString(): string {
      return this.href;
    }
  }

  class Utf8 {
    encode(text: string): Uint8Array {
      return Uint8Array.from(unescape(encodeURIComponent(text)), (byte) => byte.charCodeAt(0));
    }

    decode(bytes: Uint8Array): string {
      return decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
    }
  }

  function unavailable(name: string): object {
    const get = (_: object, member: string): never => {
      throw new Error(`A stylesheet cannot use ${name}.${member}`);
    };
    return new Proxy({}, { get });
  }

  const modules: Record<string, object> = {
    // The working folder is the root. Saxon-JS adds the last slash itself.
    path: { resolve: (path: string) => path.replace(/^\/?/, "/").replace(/\/$/, "") },
    url: { URL: Url },
    util: { TextEncoder: Utf8, TextDecoder: Utf8 },
    stream: { Stream: Object },
  };
  const logAt = (level: string) => (message: unknown) => log(level, String(message));
  const commonJs = { exports: {} };
  load({
    require: (name: string) => modules[name] ?? unavailable(name),
    module: commonJs,
    global: globalThis,
    process: { platform: "linux" },
    console: { log: logAt("debug"), warn: logAt("info"), error: logAt("info") },
    Buffer: unavailable("Buffer"),
    URL: Url,
  });
  const { XError, XPath, getPlatform } = commonJs.exports as Saxon;
  Object.assign(globalThis, { callOut });
  getPlatform().readFile = (uri) => read(String(uri));

  function valueOf(parameter: Parameter): unknown {
    if (typeof parameter === "string") return parameter;
    const document = XPath.evaluate("parse-xml($xml)", null, { params: { xml: parameter.xml } }) as object;
    return Object.assign(document, { _saxonBaseUri: parameter.baseUri });
  }

  function answer(expression: string, parameters: Parameter[]): Answer {
    try {
      const params = Object.fromEntries(
        parameters.map((parameter, index) => [`p${index}`, valueOf(parameter)]),
      );
      return { result: XPath.evaluate(expression, null, { params }) as string };
    } catch (error) {
      if (!(error instanceof XError)) throw error;
      return { code: error.code ? String(error.code) : undefined, message: error.message };
    }
  }

  return (expression, parameters) =>
    JSON.stringify(answer(expression, JSON.parse(parameters) as Parameter[]));
}
