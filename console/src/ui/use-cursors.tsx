import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "./button.tsx";

/** Pages through a list that is read by cursors, by remembering the way back. */
export function useCursors() {
  const [trail, setTrail] = useState<readonly string[]>([]);
  const pager = (next: string | undefined) =>
    (next !== undefined || trail.length > 0) && (
      <div class="bar pager">
        <span class="grow muted">Page {trail.length + 1}</span>
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          disabled={trail.length === 0}
          onClick={() => setTrail(trail.slice(0, -1))}
        />
        <IconButton
          icon={ChevronRight}
          label="Next page"
          disabled={next === undefined}
          onClick={() => setTrail([...trail, next!])}
        />
      </div>
    );
  return { cursor: trail.at(-1), pager };
}
