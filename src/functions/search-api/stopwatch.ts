import { leaf, Tag } from "./tag.ts";

/** Times the stages of a request, for its metrics. */
export class Stopwatch {
  private readonly started = performance.now();
  private readonly stages: (Tag | undefined)[] = [];

  time<Result>(stage: string, work: () => Result): Result {
    const start = performance.now();
    const result = work();
    this.stages.push(leaf(`${stage}-resolution-time`, since(start)));
    return result;
  }

  metrics(): Tag {
    return new Tag("metrics", [...this.stages, leaf("total-time", since(this.started))]);
  }
}

function since(start: number): string {
  return `PT${Number(((performance.now() - start) / 1000).toFixed(6))}S`;
}
