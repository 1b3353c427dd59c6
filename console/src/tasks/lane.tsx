import { useRef } from "preact/hooks";
import type { ActiveTask, Lane, Priority } from "../api/tasks.ts";
import { formatCompact, formatNumber } from "../ui/format.ts";
import { Card, Figure } from "../ui/layout.tsx";
import { FUNCTION } from "./actions.ts";

const PRIORITY_NAMES = { normal: "Normal priority", higher: "Higher priority" };

type Seats = readonly (ActiveTask | undefined)[];

export function LaneCard({
  priority,
  lane,
  onInspect,
}: {
  priority: Priority;
  lane: Lane;
  onInspect: (id: number) => void;
}) {
  const seats = useRef<Seats>([]);
  seats.current = reseat(seats.current, lane);
  const count = (value: number) => (value < 10_000_000 ? formatNumber(value) : formatCompact(value));
  return (
    <Card
      title={PRIORITY_NAMES[priority]}
      actions={
        <span class="caption">
          {lane.active.length} of {lane.slots} slots in use
        </span>
      }
    >
      <dl class="figures">
        <Figure label="Running">{count(lane.running)}</Figure>
        <Figure label="Queued">{count(lane.queued)}</Figure>
        <Figure label="Done">{count(lane.done)}</Figure>
        <Figure label="Failed">
          <span class={lane.failed > 0 ? "bad" : undefined}>{count(lane.failed)}</span>
        </Figure>
      </dl>
      <ul class={`slots ${priority}`}>
        {seats.current.map((task) => (
          <li>
            {task && (
              <button title={`Task ${task.id}: ${task.module}`} onClick={() => onInspect(task.id)}>
                <span class="grow clip">
                  {task.module === FUNCTION ? `#${task.id}` : task.module.split("/").at(-1)}
                </span>
                <small>{task.tasks > 1 ? `×${task.tasks}` : ageOf(task)}</small>
              </button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function ageOf({ startedAt }: ActiveTask): string {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(startedAt)) / 1000));
  return seconds < 100 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
}

/** A task keeps its place in the grid for as long as it runs. */
function reseat(before: Seats, { active, slots }: Lane): Seats {
  const waiting = new Map(active.map((task) => [task.id, task]));
  const take = (id: number | undefined) => {
    const task = waiting.get(id ?? -1);
    waiting.delete(id ?? -1);
    return task;
  };
  const kept = Array.from({ length: Math.max(slots, active.length) }, (_, index) => take(before[index]?.id));
  return kept.map((task) => task ?? take(waiting.keys().next().value));
}
