import { signal } from "@preact/signals";
import { CircleAlert, CircleCheck, X } from "lucide-preact";
import { IconButton } from "./button.tsx";

interface Toast {
  readonly text: string;
  readonly isError: boolean;
}

const SHOWN_MILLISECONDS = 4000;
const MOST_SHOWN = 3;
const toasts = signal<readonly Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

/** An error stays until it is dismissed. */
export function notify(text: string, isError = false): void {
  const toast = { text, isError };
  toasts.value = [...toasts.value, toast].slice(-MOST_SHOWN);
  if (!isError) setTimeout(() => dismiss(toast), SHOWN_MILLISECONDS);
}

/** Runs what a click asks for, and reports the text that it returns, or its error. */
export async function attempt(action: () => Promise<string | void>): Promise<void> {
  try {
    const text = await action();
    if (text) notify(text);
  } catch (error) {
    notify((error as Error).message, true);
  }
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((toast) => (
        <div class="toast" key={toast}>
          {toast.isError ? <CircleAlert class="bad" /> : <CircleCheck class="good" />}
          <span class="grow">{toast.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
