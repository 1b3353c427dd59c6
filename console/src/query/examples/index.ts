import { CloudSun, Repeat, Zap } from "lucide-preact";
import type { Icon } from "../../ui/button.tsx";
import type { Tone } from "../../ui/layout.tsx";
import batchData from "./batch-data.xqy?raw";
import batch from "./batch.xqy?raw";
import prioritiesData from "./priorities-data.xqy?raw";
import priorities from "./priorities.xqy?raw";
import weatherData from "./weather-data.xqy?raw";
import weather from "./weather.xqy?raw";

export interface Example {
  readonly title: string;
  readonly summary: string;
  readonly icon: Icon;
  readonly tone: Tone;
  /** XQuery that stores its documents, and leaves alone any that are there. */
  readonly data: string;
  readonly code: string;
  readonly view: string;
}

export const EXAMPLES: readonly Example[] = [
  {
    title: "Batch job",
    summary: "Plans the next cut of 10,000 woodland plots, in a task that queues its own next batch.",
    ...{ icon: Repeat, tone: "good", data: batchData, code: batch, view: "chart" },
  },
  {
    title: "Task priorities",
    summary:
      "Fills both queues with work orders. Urgent ones have their own slots, so they never wait for the rest.",
    ...{ icon: Zap, tone: "warn", data: prioritiesData, code: priorities, view: "table" },
  },
  {
    title: "Weather on a map",
    summary: "Finds the stations within reach of a point, and shows the latest temperature at each.",
    ...{ icon: CloudSun, tone: "busy", data: weatherData, code: weather, view: "map" },
  },
];
