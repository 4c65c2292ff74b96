/** What stands in for content that is absent, late or refused. */
import type { ComponentChildren } from "preact";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return <div class="empty loading">Loading…</div>;
}

export function Fault({ error }: { error: Error | string | undefined }) {
  if (!error) return null;
  return (
    <p class="fault" role="alert">
      {typeof error === "string" ? error : error.message}
    </p>
  );
}
