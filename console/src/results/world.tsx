import { Maximize, Minus, Plus } from "lucide-preact";
import type {
  ComponentChildren,
  TargetedKeyboardEvent,
  TargetedPointerEvent,
  TargetedWheelEvent,
} from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../ui/button.tsx";
import { LAND } from "./land.ts";

/** A box in the map's units, by its middle. */
interface View {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The world, to drag and zoom. It starts with all of `points` in sight, and draws its children on top. */
export function World({
  points,
  children,
}: {
  points: readonly (readonly [number, number])[];
  children: ComponentChildren;
}) {
  const [view, setView] = useState(() => fit(points));
  const { x, y, width, height } = view;
  const unitsPerPixel = (svg: SVGSVGElement) => 1 / svg.getScreenCTM()!.a;
  const zoom = (wanted: number, about: { x: number; y: number } = view) => {
    const factor = Math.max(0.01, Math.min(720, width * wanted)) / width;
    const toward = (middle: number, fixed: number) => fixed + (middle - fixed) * factor;
    setView({ x: toward(x, about.x), y: toward(y, about.y), width: width * factor, height: height * factor });
  };
  const pan = (right: number, down: number) =>
    setView((last) => ({ ...last, x: last.x + right, y: last.y + down }));

  const onPointerMove = ({
    currentTarget: svg,
    buttons,
    movementX,
    movementY,
  }: TargetedPointerEvent<SVGSVGElement>) =>
    buttons === 1 && pan(-movementX * unitsPerPixel(svg), -movementY * unitsPerPixel(svg));
  const onWheel = (event: TargetedWheelEvent<SVGSVGElement>) => {
    event.preventDefault();
    const pointer = new DOMPoint(event.clientX, event.clientY);
    zoom(1.002 ** event.deltaY, pointer.matrixTransform(event.currentTarget.getScreenCTM()!.inverse()));
  };
  const onKeyDown = ({ key }: TargetedKeyboardEvent<SVGSVGElement>) => {
    const [right, down] = ARROWS[key] ?? [0, 0];
    pan((right * width) / 10, (down * height) / 10);
  };

  return (
    <div class="world">
      <svg
        role="img"
        aria-label="A map of the result. The arrow keys move it"
        tabindex={0}
        viewBox={`${x - width / 2} ${y - height / 2} ${width} ${height}`}
        {...{ onPointerMove, onWheel, onKeyDown }}
      >
        {[-360, 0, 360].map((shift) => (
          <path class="land" d={LAND} transform={`translate(${shift})`} />
        ))}
        {children}
      </svg>
      <div class="card world-tools">
        <IconButton icon={Plus} label="Zoom in" onClick={() => zoom(0.6)} />
        <IconButton icon={Minus} label="Zoom out" onClick={() => zoom(1 / 0.6)} />
        <IconButton icon={Maximize} label="Show all points" onClick={() => setView(fit(points))} />
      </div>
      <small class="credit">Made with Natural Earth</small>
    </div>
  );
}

function fit(points: readonly (readonly [number, number])[]): View {
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return [(least + most) / 2, Math.max(6, (most - least) * 1.2)];
  });
  return { x, y, width, height };
}
