// Light or dark: the user's last choice, or else the system's.

import type { Signal } from "@preact/signals";

import type { Theme } from "../stage/view";

const KEY = "rabbitstew.theme";

export function followSystemTheme(theme: Signal<Theme>): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const adopt = (): void => {
    const choice = withStorage((storage) => storage.getItem(KEY));
    theme.value = choice === "light" || choice === "dark" ? choice : dark.matches ? "dark" : "light";
  };
  adopt();
  dark.addEventListener("change", adopt);
  theme.subscribe((value) => (document.documentElement.dataset.theme = value));
}

export function toggleTheme(theme: Signal<Theme>): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(KEY, theme.value));
}

/** A sandboxed frame has no storage, and throws. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
