import { type DOMAttributes, useEffect, useRef, useState } from "react";

/**
 * Whether the focus is in an element, or in a menu that it has opened.
 * After a press elsewhere it stays true until the release, so that what folds away cannot move the target of the click.
 */
export function useAttention(): [boolean, Pick<DOMAttributes<HTMLElement>, "onFocus" | "onBlur">] {
  const [attended, setAttended] = useState(false);
  const now = useRef({ focused: false, pressed: false });
  const review = useRef(() =>
    setTimeout(() => setAttended((was) => now.current.focused || (was && now.current.pressed))),
  ).current;

  useEffect(() => {
    if (!attended) return;
    const listening = new AbortController();
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      const listener = () => {
        now.current.pressed = type === "pointerdown";
        review();
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [attended, review]);

  const onFocus = () => {
    now.current.focused = true;
    setAttended(true);
  };
  const onBlur = () => {
    // Going to another window leaves the field as it is.
    if (document.hasFocus()) now.current.focused = false;
    review();
  };
  return [attended, { onFocus, onBlur }];
}
