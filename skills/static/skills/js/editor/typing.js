// What the operator is in the middle of, which drawing the form again must not break.

let isPressed = false;
let isComposing = false;
const waiting = [];

const listen = (names, listener) => names.forEach((name) => document.addEventListener(name, listener, true));
listen(["mousedown"], ({ button, target }) => (isPressed = button === 0 && !target.closest("select")));
listen(["mouseup", "dragend", "keydown"], () => (isPressed = false));
listen(["compositionstart"], () => (isComposing = true));
listen(["compositionend", "focusout"], () => (isComposing = false));
listen(["mouseup", "dragend", "keydown", "compositionend", "focusout"], () => waiting.length && setTimeout(() => waiting.splice(0).forEach(whenIdle)));

/** For what shifts the page: a button that moves while it is pressed loses its click, and an input method its word. */
export function whenIdle(shift) {
  if (isPressed || isComposing) waiting.push(shift);
  else shift();
}

/** Returns a function that puts the caret back, in the box that has taken this one's place. */
export function caretOf({ selectionStart, selectionEnd, selectionDirection, scrollTop }) {
  return (box) => {
    if (selectionStart == null || box.selectionStart == null) return;
    box.setSelectionRange(selectionStart, selectionEnd, selectionDirection);
    box.scrollTop = scrollTop;
  };
}

/**
 * The value does not hold all that is typed: not "1." or "-", a taken name, or that a keyword is unfinished.
 * Returns a function that types it again, into the box that has taken this one's place.
 */
export function typingIn(box) {
  const kindOf = (each) => each.parentElement.querySelector(":scope.typed > select");
  const [text, kind] = [box.value, kindOf(box)?.value];
  return (find) => {
    if (kindOf(find())?.value !== kind) {
      enter(find(), "", "input"); // or the change of kind would offer to restore it
      enter(kindOf(find()), kind, "change");
    }
    enter(find(), text, "input");
  };
}

function enter(control, value, eventName) {
  if (!control || control.value === value) return;
  control.value = value;
  control.dispatchEvent(new Event(eventName));
}
