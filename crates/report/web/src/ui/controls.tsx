// The small controls that the rest is built from.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Labelled<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  class?: string;
  onClick: () => void;
}): VNode {
  const { icon: Icon, label, shortcut } = props;
  return (
    <button
      class={`icon ${props.class ?? ""}`}
      aria-label={label}
      aria-pressed={props.pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={props.onClick}
    >
      <Icon size={18} aria-hidden="true" />
    </button>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Slider({
  label,
  value,
  onChange,
  ...range
}: Labelled<number> & { min: number; max: number; step: number }): VNode {
  return (
    <Field label={label}>
      <input
        type="range"
        {...range}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </Field>
  );
}

/** Takes a number once it is entered, and goes back to the last one if it is none. */
export function NumberInput({ label, value, onChange, step }: Labelled<number> & { step?: number }): VNode {
  const enter = (input: HTMLInputElement): void => {
    const entered = input.validity.customError ? NaN : input.valueAsNumber;
    input.value = String(value);
    input.setCustomValidity("");
    if (Number.isFinite(entered)) onChange(entered);
  };
  // Chromium drops a comma as it is typed, and 0,5 would be 5.
  const refuseComma = (input: HTMLInputElement, { inputType, data }: InputEvent): void => {
    if (inputType.startsWith("delete")) input.setCustomValidity("");
    if (!data?.includes(",")) return;
    input.setCustomValidity("Write a number without a comma, such as 0.5.");
    input.reportValidity();
  };
  return (
    <input
      type="number"
      aria-label={label}
      step={step ?? "any"}
      value={value}
      onBeforeInput={(event) => refuseComma(event.currentTarget, event)}
      onChange={(event) => enter(event.currentTarget)}
    />
  );
}

export function NumberField(props: Labelled<number> & { step?: number }): VNode {
  return (
    <Field label={props.label}>
      <NumberInput {...props} />
    </Field>
  );
}

export function ColorField({ label, value, onChange }: Labelled<string>): VNode {
  return (
    <Field label={label}>
      <input type="color" value={value} onInput={(event) => onChange(event.currentTarget.value)} />
    </Field>
  );
}

export function Switch({ label, value, onChange }: Labelled<boolean>): VNode {
  return (
    <Field label={label}>
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    </Field>
  );
}

export function Choice<T extends string>({
  label,
  value,
  onChange,
  options,
}: Labelled<T> & { options: [T, string][] }): VNode {
  // After a choice with the mouse, letters are shortcuts again.
  const isClicked = useRef(false);
  const choose = (select: HTMLSelectElement): void => {
    onChange(select.value as T);
    if (isClicked.current) select.blur();
    isClicked.current = false;
  };
  return (
    <Field label={label}>
      <select
        aria-label={label}
        value={value}
        onPointerDown={() => (isClicked.current = true)}
        onChange={(event) => choose(event.currentTarget)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Swatch({ color }: { color: string }): VNode {
  return <span class="swatch" style={{ background: color }} />;
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && onClose()}
    >
      <div>
        <h2>{title}</h2>
        {children}
        <button onClick={onClose}>Close</button>
      </div>
    </dialog>
  );
}

/** A number to about three figures. */
export function brief(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size < 1e-3 && size > 1e-9)) return value.toExponential(1);
  return size >= 100 ? value.toFixed(0) : String(Number(value.toFixed(size >= 10 ? 1 : size >= 0.1 ? 2 : 3)));
}

/** Any value of a log, as text. */
export function worded(value: unknown): string {
  if (typeof value === "number" && !Number.isInteger(value)) return brief(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}
