/** A list of any length, of which only the rows in sight exist. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./size.js";

/** Browsers cut off taller elements, so a longer list scrolls faster instead. */
const TALLEST = 8_000_000;

interface Props<T> {
  label: string;
  /** An item that has yet to arrive is an empty row. */
  items: { length: number; at(index: number): T | undefined };
  rowHeight?: number;
  /** A `grid-template-columns`, which the header shares. */
  columns?: string;
  header?: ComponentChildren;
  row(item: T): ComponentChildren;
  isSelected?(item: T): boolean;
  /** By a click or Enter. */
  onChoose?(item: T): void;
  /** The other keys, on the row that has the cursor. */
  onKey?(key: string, item: T): void;
  onRange?(first: number, end: number): void;
}

export function List<T>({ items, rowHeight = 30, ...props }: Props<T>) {
  const { length } = items;
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [cursor, setCursor] = useState(0);
  const room = Math.max(useSize(scroller).height - (props.header ? rowHeight : 0), 0);
  const height = Math.min(length * rowHeight, TALLEST);
  const speed = height > room ? (length * rowHeight - room) / (height - room) : 1;
  const position = Math.min(scrolled, Math.max(height - room, 0));
  const top = position * speed;
  const first = Math.floor(top / rowHeight);
  const end = Math.min(Math.ceil((top + room) / rowHeight), length);
  useEffect(() => props.onRange?.(first, end), [first, end]);

  const moveTo = (wanted: number): void => {
    const index = Math.max(Math.min(wanted, length - 1), 0);
    const showing = Math.min(Math.max(top, (index + 1) * rowHeight - room), index * rowHeight);
    scroller.current?.scrollTo({ top: showing / speed });
    setCursor(index);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if ((event.target as Element).closest("a, button") || length === 0) return;
    const item = items.at(cursor);
    const page = end - first - 1;
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: length,
      Home: -length,
    };
    if (event.key in moves) {
      event.preventDefault();
      moveTo(cursor + moves[event.key as keyof typeof moves]);
    } else if (item === undefined) return;
    else if (event.key === "Enter") props.onChoose?.(item);
    else props.onKey?.(event.key, item);
  };
  const onClick = (event: MouseEvent): void => {
    const target = event.target as Element;
    const index = Number(target.closest<HTMLElement>("[data-index]")?.dataset.index ?? -1);
    const item = index < 0 ? undefined : items.at(index);
    if (item === undefined || target.closest("a, button")) return;
    scroller.current?.focus(); // The row's own would be lost when it scrolls out of sight.
    setCursor(index);
    props.onChoose?.(item);
  };

  const layout = { height: rowHeight, gridTemplateColumns: props.columns };
  const visible = Array.from({ length: end - first }, (_, offset) => ({
    index: first + offset,
    item: items.at(first + offset),
  }));
  return (
    <div
      ref={scroller}
      class="list"
      role="listbox"
      aria-label={props.label}
      aria-activedescendant={`${props.label}-${cursor}`}
      tabIndex={0}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      {props.header && (
        <div class="row head" style={layout}>
          {props.header}
        </div>
      )}
      <div class="rows" style={{ height }}>
        <div style={{ transform: `translateY(${position + first * rowHeight - top}px)` }}>
          {visible.map(({ index, item }) => (
            <div
              key={index}
              id={`${props.label}-${index}`}
              class={index === cursor ? "row cursor" : "row"}
              role="option"
              tabIndex={-1}
              aria-selected={item !== undefined && props.isSelected?.(item) === true}
              data-index={index}
              style={layout}
            >
              {item !== undefined && props.row(item)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
