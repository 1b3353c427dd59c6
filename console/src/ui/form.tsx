import { Search } from "lucide-preact";
import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./button.tsx";
import { Problem } from "./states.tsx";

interface FormProps {
  /** What its button says. */
  action: string;
  isDangerous?: boolean;
  /** Gets the fields by name; `data` has all values of a name. What it throws is shown in the form. */
  onSubmit: (fields: Record<string, string>, data: FormData) => Promise<unknown>;
  onCancel?: () => void;
  children?: ComponentChildren;
}

export function Form({ action, isDangerous, onSubmit, onCancel, children }: FormProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({});
  const submit = async (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    setState({ busy: true });
    try {
      await onSubmit(Object.fromEntries(data) as Record<string, string>, data);
      setState({});
    } catch (error) {
      setState({ error: error as Error });
    }
  };
  return (
    <form class="form" onSubmit={submit}>
      {children}
      {state.error && <Problem error={state.error} />}
      <div class="form-actions">
        {onCancel && <Button onClick={onCancel}>Close</Button>}
        <Button type="submit" kind={isDangerous ? "danger" : "primary"} busy={state.busy}>
          {action}
        </Button>
      </div>
    </form>
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    <div class="field">
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Options({ values, chosen }: { values: readonly string[]; chosen?: string }) {
  return (
    <>
      {values.map((value) => (
        <option key={value} selected={chosen === undefined ? undefined : value === chosen}>
          {value}
        </option>
      ))}
    </>
  );
}

export function SearchBox({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput: (value: string) => void;
}) {
  return (
    <span class="adorned search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </span>
  );
}
