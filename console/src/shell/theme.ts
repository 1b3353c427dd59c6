import { computed, effect, signal } from "@preact/signals";
import { stored } from "./stored.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => (systemIsDark.value = system.matches));

const choice = stored<"light" | "dark" | null>("theme", null);

export const theme = computed(() => choice.value ?? (systemIsDark.value ? "dark" : "light"));

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const wantsDark = theme.value === "light";
  if (wantsDark === systemIsDark.value) choice.value = null;
  else choice.value = wantsDark ? "dark" : "light";
}

effect(() => void (document.documentElement.dataset.theme = theme.value));
