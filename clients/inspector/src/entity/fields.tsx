/** A component's or an edge's values. Each follows the room until it is edited. */
import type { Fields, FieldType } from "ecsd-client";
import { useState } from "preact/hooks";
import { useRoom } from "../data/room.js";
import { visible, visibleLines } from "../ui/visible.js";

interface Props {
  label: string;
  type: FieldType;
  value: unknown;
  save(value: unknown): Promise<boolean>;
}

/** A text box would hide a string's control characters and lose its CRs, so that one is JSON. */
const formOf = (type: FieldType, value: unknown): FieldType =>
  type === "string" && visibleLines(String(value)) !== value ? "json" : type;

const textOf = (form: FieldType, value: unknown): string =>
  form === "string" ? String(value) : visible(JSON.stringify(value) ?? "");

/** JSON.parse would make an overlong number Infinity, which would then be sent as null. */
function parse(type: FieldType, text: string): unknown {
  if (type === "string") return text;
  const check = (_: string, value: unknown): unknown => {
    if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError();
    return value;
  };
  if (type === "json") return JSON.parse(text, check);
  return check("", text.trim() === "" ? Number.NaN : Number(text));
}

function Editor({ label, type, value, save }: Props) {
  const [draft, setDraft] = useState<{ form: FieldType; text: string }>();
  const form = draft?.form ?? formOf(type, value);
  const [isEdited, setEdited] = useState(false);
  const [isInvalid, setInvalid] = useState(false);
  const release = (): void => {
    setDraft(undefined);
    setEdited(false);
    setInvalid(false);
  };
  const commit = async (input: HTMLTextAreaElement): Promise<void> => {
    const attempt = async () => save(parse(form, input.value));
    if (!isEdited || (await attempt().catch(() => false))) input.blur();
    else setInvalid(true);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const input = event.target as HTMLTextAreaElement;
    if (event.key === "Escape") input.blur();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    commit(input);
  };
  return (
    <>
      <textarea
        rows={1}
        aria-label={label}
        aria-invalid={isInvalid}
        spellcheck={false}
        value={draft?.text ?? textOf(form, value)}
        onFocus={(event) => setDraft({ form, text: event.currentTarget.value })}
        onInput={(event) => {
          setDraft({ form, text: event.currentTarget.value });
          setEdited(true);
          setInvalid(false);
        }}
        onKeyDown={onKeyDown}
        onBlur={release}
      />
      {isEdited && (
        <small class={isInvalid ? "bad" : "muted"}>
          {isInvalid ? `That does not fit ${type}` : "Enter saves, Esc cancels"}
        </small>
      )}
    </>
  );
}

function Value(props: Props) {
  const { label, type, value, save } = props;
  if (!useRoom().canWrite) return <code>{textOf(formOf(type, value), value)}</code>;
  if (type !== "bool") return <Editor {...props} />;
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={value === true}
      onChange={() => save(!value)}
    />
  );
}

interface TableProps {
  owner: string;
  types: Record<string, FieldType> | undefined;
  values: Fields;
  save(values: Fields): Promise<boolean>;
}

export function FieldTable({ owner, types, values, save }: TableProps) {
  return (
    <dl class="fields">
      {Object.entries(types ?? {}).map(([field, type]) => (
        <div key={field}>
          <dt class="clip" title={field}>
            {field} <i>{type}</i>
          </dt>
          <dd>
            <Value
              label={`${owner}.${field}`}
              type={type}
              value={values[field]}
              save={(value) => save({ [field]: value })}
            />
          </dd>
        </div>
      ))}
    </dl>
  );
}
