import type { LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";

export type Icon = LucideIcon;

interface ButtonProps extends ComponentProps<"button"> {
  icon?: Icon;
  kind?: "primary" | "plain" | "quiet" | "danger";
  /** Shows a spinner, and ignores clicks without losing the focus as a disabled button would. */
  busy?: boolean;
}

export function Button({ icon: Glyph, kind = "plain", busy, children, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <span class="spinner" /> : Glyph && <Glyph />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: Icon; label: string }) {
  return <Button class="button quiet square" aria-label={label} title={label} {...rest} />;
}

interface ChoiceProps<Value> {
  label: string;
  options: readonly { readonly value: Value; readonly label: string; readonly icon?: Icon }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** One of a few, all in sight. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button type="button" aria-pressed={option.value === value} onClick={() => onChange(option.value)}>
          {option.icon && <option.icon />}
          {option.label}
        </button>
      ))}
    </div>
  );
}
