/**
 * Control characters in users' text are shown as `\uXXXX`, as ecsctl shows them. Left alone, one is
 * a blank or a box, or turns the rest of its line back to front.
 */
import { type ComponentChildren, Fragment, options, type VNode } from "preact";

const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const LAYOUT = "\n\t";

const escaped = (control: string): string =>
  `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** For one line. JSON stays JSON, with the same value. */
export const visible = (text: string): string => text.replace(CONTROLS, escaped);

/** For where line breaks and tabs show as themselves. */
export const visibleLines = (text: string): string =>
  text.replace(CONTROLS, (control) => (LAYOUT.includes(control) ? control : escaped(control)));

function withTexts(children: ComponentChildren, show: typeof visible): ComponentChildren {
  if (typeof children === "string") return show(children);
  return Array.isArray(children) ? children.map((child) => withTexts(child, show)) : children;
}

/** Covers every element's text and tooltip, so that no view has to. A canvas is not covered. */
export function showControlCharacters(): void {
  const next = options.vnode;
  options.vnode = (vnode) => {
    const { type, props } = vnode as VNode<{ title?: unknown }>;
    if (typeof type === "string" || type === Fragment) {
      const keepsLines = type === "pre" || type === "code";
      props.children &&= withTexts(props.children, keepsLines ? visibleLines : visible);
      if (typeof props.title === "string") props.title = visible(props.title);
    }
    next?.(vnode);
  };
}
