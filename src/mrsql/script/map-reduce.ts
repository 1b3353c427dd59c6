import { type Crossing, Sandbox } from "../../sandbox/sandbox.ts";
import { JAVASCRIPT_ERROR, scriptOf } from "../../sandbox/script.ts";
import { CoppiceError } from "../../model/errors.ts";
import { createExactJson } from "../exact-json.ts";
import type { Chunk, MapReduceInput, Shape, WireChunk } from "../protocol.ts";
import { createEngine, type Engine } from "./engine.ts";
import { loadFunction } from "./functions.ts";
import { createJsonWriter } from "./json-writer.ts";
import { createOutput } from "./output.ts";
import { createWireMapper } from "./wire-rows.ts";

const [EXACT_JSON, JSON_WRITER, OUTPUT, ENGINE] = [
  createExactJson,
  createJsonWriter,
  createOutput,
  createEngine,
].map(scriptOf);
const MEMBER = scriptOf((engine: Engine, name: keyof Engine) => engine[name]);
const FUNCTION_NAMES = ["map", "combine", "reduce"] as const;

interface JobHost {
  readonly output: (bytes: Uint8Array) => void;
  readonly log: (text: string) => void;
}

/** A job's functions in their sandbox. It changes the time zone of the process, which must be the job's own. */
export class MapReduce {
  private readonly input: MapReduceInput;
  private readonly sandbox = new Sandbox();
  private readonly json = this.sandbox.call(this.sandbox.run(EXACT_JSON));
  private readonly engine: Crossing;
  private mapWire: ((chunk: WireChunk) => void) | undefined;

  constructor(input: MapReduceInput, host: JobHost) {
    const { sandbox, json } = this;
    const { functions, timezone, format } = (this.input = input);
    process.env.TZ = timezone;
    const send = sandbox.expose((bytes) => host.output(sandbox.readBytes(bytes)));
    const log = sandbox.expose((text) => (typeof text === "string" ? host.log(text) : undefined));
    const output = sandbox.call(
      sandbox.run(OUTPUT),
      sandbox.call(sandbox.run(JSON_WRITER), json),
      format,
      send,
    );
    this.engine = sandbox.call(sandbox.run(ENGINE), json, output, log);
    this.call(
      "start",
      ...FUNCTION_NAMES.map((name) => functions[name] && loadFunction(sandbox, name, functions[name])),
    );
  }

  map(chunk: Chunk | WireChunk): void {
    this.namingThePlace(() => {
      if (!("columns" in chunk)) return void this.call("mapJson", chunk.data);
      const { sandbox, json, input } = this;
      this.mapWire ??= createWireMapper(
        { sandbox, json, mapRow: this.member("mapRow") },
        chunk.columns,
        input.decimals,
      );
      this.mapWire(chunk);
    });
  }

  /** Sends the output that is waiting. */
  flush(): void {
    this.call("flush");
  }

  finish(): Shape {
    this.sandbox.settle();
    return this.namingThePlace(() => this.call("finish") as Shape);
  }

  private member(name: keyof Engine): Crossing {
    return this.sandbox.call(this.sandbox.run(MEMBER), this.engine, name);
  }

  private call(name: keyof Engine, ...args: Crossing[]): Crossing {
    return this.sandbox.call(this.member(name), ...args);
  }

  private namingThePlace<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof CoppiceError) || error.code !== JAVASCRIPT_ERROR) throw error;
      error.message = `${this.call("place") as string}: ${error.message}`;
      throw error;
    }
  }
}
