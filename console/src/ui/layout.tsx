import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton } from "./button.tsx";
import { formatNumber } from "./format.ts";

interface TitledProps {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** With `fills`, the content takes the window's height and scrolls its own parts. */
export function Page({ title, actions, fills, children }: TitledProps & { fills?: boolean }) {
  return (
    <>
      <div class="bar page-bar">
        <h1 class="grow">{title}</h1>
        {actions}
      </div>
      {fills ? (
        children
      ) : (
        <Scroller label={title}>
          <div class="page-body">{children}</div>
        </Scroller>
      )}
    </>
  );
}

export function Card({ title, actions, children }: TitledProps) {
  return (
    <section class="card">
      <div class="bar">
        <h2 class="grow">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** It takes the focus, so that the keyboard can scroll it. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function Figure({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export type Tone = "good" | "busy" | "warn" | "bad" | "neutral";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface PagerProps {
  /** From 0. */
  page: number;
  size: number;
  total: number;
  onChange: (page: number) => void;
}

export function Pager({ page, size, total, onChange }: PagerProps) {
  const pages = Math.ceil(total / size);
  if (pages <= 1 && page === 0) return null;
  const go = (wanted: number) => onChange(Math.max(0, Math.min(pages - 1, Math.floor(wanted) || 0)));
  return (
    <div class="bar pager">
      <span class="grow muted">
        {formatNumber(page * size + 1)}–{formatNumber(Math.min(total, (page + 1) * size))} of{" "}
        {formatNumber(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 0}
        onClick={() => go(page - 1)}
      />
      <input
        key={page}
        type="number"
        aria-label="Page"
        defaultValue={page + 1}
        onChange={(event) => go(event.currentTarget.valueAsNumber - 1)}
      />
      <span class="muted">of {formatNumber(pages)}</span>
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={page >= pages - 1}
        onClick={() => go(page + 1)}
      />
    </div>
  );
}
