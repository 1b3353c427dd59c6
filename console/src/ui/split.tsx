import type { ComponentChildren, TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 };

/** Two panes with a divider to drag: side by side where there is room, and otherwise one above the other. */
export function Split({ children: [first, second] }: { children: [ComponentChildren, ComponentChildren] }) {
  const [percent, setPercent] = useState(46);
  const move = (wanted: number) => setPercent(Math.round(Math.max(15, Math.min(85, wanted))));
  const drag = ({
    currentTarget: divider,
    pointerId,
    clientX,
    clientY,
  }: TargetedPointerEvent<HTMLElement>) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = divider.parentElement!.getBoundingClientRect();
    const isUpright = divider.offsetHeight > divider.offsetWidth;
    move(100 * (isUpright ? (clientX - left) / width : (clientY - top) / height));
  };
  return (
    <div class="split">
      <div class="pane" style={{ flex: `0 0 ${percent}%` }}>
        {first}
      </div>
      <div
        class="divider"
        role="separator"
        aria-label="Size of the editor"
        aria-valuenow={percent}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={(event) => move(percent + (STEPS[event.key] ?? 0))}
      />
      <div class="pane">{second}</div>
    </div>
  );
}
