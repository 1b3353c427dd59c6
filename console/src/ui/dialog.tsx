import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./button.tsx";
import { Form } from "./form.tsx";
import { notify } from "./toasts.tsx";

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, isWide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector<HTMLElement>("input:enabled, textarea, select")?.focus();
    // Closing it gives the focus back to what had it.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} class={isWide ? "wide" : undefined} aria-labelledby={id} onClose={onClose}>
      <div class="row">
        <h2 id={id} class="grow">
          {title}
        </h2>
        <IconButton icon={X} label="Close the dialog" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface Question {
  readonly title: string;
  readonly text: string;
  readonly action: string;
  /** Returns what to report. */
  readonly run: () => Promise<string | void>;
}

const question = signal<Question | undefined>(undefined);

/** Asks before something that cannot be undone. */
export function confirmFirst(asked: Question): void {
  question.value = asked;
}

export function Confirmation() {
  if (!question.value) return null;
  const { title, text, action, run } = question.value;
  const close = () => (question.value = undefined);
  const proceed = async () => {
    const report = await run();
    close();
    if (report) notify(report);
  };
  return (
    <Dialog title={title} onClose={close}>
      <Form action={action} isDangerous onSubmit={proceed} onCancel={close}>
        <p class="muted wrap">{text}</p>
      </Form>
    </Dialog>
  );
}
