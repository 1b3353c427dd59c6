import type { RequestState, ServerState, TaskServices } from "../xquery/task-services.ts";
import type { Evaluation } from "./evaluation.ts";
import { host } from "./host-calls.ts";

export class RequestTaskServices implements TaskServices {
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  logLevel(): string {
    return this.evaluation.serverProperties["file-log-level"];
  }

  ownRequest(): RequestState {
    this.evaluation.snapshots.requireFolder();
    const request = host.ownRequest();
    return { ...request, timeLimit: this.evaluation.timeLimit ?? request.timeLimit };
  }

  serverState(): ServerState {
    this.evaluation.snapshots.requireFolder();
    this.evaluation.spawns.show();
    return host.serverState();
  }

  cancelRequest(id: number): void {
    host.cancelRequest(id);
  }
}
