// What a part of a page shows when it has nothing else to show.
import { CircleAlert, Lock } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { ApiError } from "../api/client.ts";
import { Button, type Icon } from "./button.tsx";
import type { Load } from "./use-load.ts";

export function Empty({
  icon: Glyph,
  title,
  children,
}: {
  icon: Icon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="state">
      <span class="state-icon">
        <Glyph />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      {label}
    </div>
  );
}

export function Failure({ error, onRetry }: { error: Error; onRetry: () => void }) {
  const isForbidden = error instanceof ApiError && error.status === 403;
  return (
    <Empty
      icon={isForbidden ? Lock : CircleAlert}
      title={isForbidden ? "You lack a privilege" : "That did not work"}
    >
      <p role="alert">{error.message}</p>
      {!isForbidden && <Button onClick={onRetry}>Try again</Button>}
    </Empty>
  );
}

/** An error beside the thing that it concerns. */
export function Problem({
  error,
  children,
}: {
  error: { code?: string; message: string };
  children?: ComponentChildren;
}) {
  return (
    <div class="problem" role="alert">
      <CircleAlert />
      <div class="grow">
        {error.code && <strong>{error.code}</strong>}
        <p>{error.message}</p>
        {children}
      </div>
    </div>
  );
}

export function Loaded<Value>({
  from,
  children,
}: {
  from: Load<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  const { value, error, reload } = from;
  if (value === undefined) return error ? <Failure error={error} onRetry={reload} /> : <Loading />;
  return (
    <>
      {error && <Problem error={error} />}
      {children(value)}
    </>
  );
}
