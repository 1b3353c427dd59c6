import { Play, Square } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Button } from "./button.tsx";

export const MODIFIER = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";

/** Calls `action` on Ctrl, or ⌘, and a key, wherever on the page the focus is. */
export function useShortcut(key: string, action: () => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (event.key !== key || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) action();
    };
    // Before the editor, which has its own use for some keys.
    addEventListener("keydown", listen, true);
    return () => removeEventListener("keydown", listen, true);
  });
}

export function RunButton({
  isRunning,
  onRun,
  onCancel,
}: {
  isRunning: boolean;
  onRun: () => void;
  onCancel: () => void;
}) {
  useShortcut("Enter", () => isRunning || onRun());
  useShortcut(".", () => isRunning && onCancel());
  const [label, key, shown] = isRunning ? ["Cancel", ".", "."] : ["Run", "Enter", "↵"];
  return (
    <Button
      kind={isRunning ? "plain" : "primary"}
      icon={isRunning ? Square : Play}
      aria-keyshortcuts={`Control+${key} Meta+${key}`}
      onClick={isRunning ? onCancel : onRun}
    >
      {label}
      <kbd aria-hidden="true">
        {MODIFIER} {shown}
      </kbd>
    </Button>
  );
}
