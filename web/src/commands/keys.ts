const onApple = /Mac|iPhone|iPad/.test(navigator.platform);

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

function split(keys: string): { modifiers: string[]; key: string } {
  const at = keys.lastIndexOf("+", keys.length - 2);
  return at <= 0 ? { modifiers: [], key: keys } : { modifiers: keys.slice(0, at).split("+"), key: keys.slice(at + 1) };
}

export function matches(keys: string, press: KeyPress): boolean {
  const { modifiers, key } = split(keys);
  // Whether a sign such as "?" or "/" needs Shift depends on the keyboard.
  const isSign = /^[^a-z]$/i.test(key);
  return (
    press.key.toLowerCase() === key.toLowerCase() &&
    (press.ctrlKey || press.metaKey) === modifiers.includes("mod") &&
    press.altKey === modifiers.includes("alt") &&
    (isSign || press.shiftKey === modifiers.includes("shift"))
  );
}

const names: Record<string, string> = onApple ? { mod: "⌘", shift: "⇧", alt: "⌥" } : { mod: "Ctrl", shift: "Shift", alt: "Alt" };
const arrows: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** The keys as this machine labels them. */
export function keyLabel(keys: string): string {
  const { modifiers, key } = split(keys);
  return [...modifiers.map((name) => names[name]), arrows[key] ?? key].join(onApple ? "" : "+");
}
