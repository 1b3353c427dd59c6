import { FileUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Empty } from "../ui/states.tsx";
import { attempt } from "../ui/toasts.tsx";

export interface Picked {
  /** With the folders that were dropped. */
  readonly path: string;
  readonly file: File;
}

export function DropZone({
  onDrop,
  children,
}: {
  onDrop: (picked: Picked[]) => void;
  children: ComponentChildren;
}) {
  const [isOver, setOver] = useState(false);
  const onDragOver = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(true);
  };
  const drop = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The editor would insert the file's text.
    event.stopPropagation();
    setOver(false);
    void attempt(async () => onDrop(await filesIn(event.dataTransfer!)));
  };
  return (
    <div class="pane drop-zone" onDragOver={onDragOver} onDropCapture={drop}>
      {children}
      {isOver && (
        <div class="drop-here" onDragLeave={() => setOver(false)}>
          <Empty icon={FileUp} title="Drop to upload" />
        </div>
      )}
    </div>
  );
}

async function filesIn({ items }: DataTransfer): Promise<Picked[]> {
  const dropped = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()!];
      return entry ? filesBelow(entry) : [{ path: file.name, file }];
    });
  return (await Promise.all(dropped)).flat();
}

/** As `coppice load` passes over. */
const HIDDEN = /^\.|^(__MACOSX|Icon\r|Thumbs\.db|desktop\.ini)$/i;

async function filesBelow(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found.flat();
    for (const child of batch) if (!HIDDEN.test(child.name)) found.push(await filesBelow(child));
  }
}
