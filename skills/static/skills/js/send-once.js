// A double click would use up a code, and the browser would drop the answer that logs in.
let isSent = false;

document.addEventListener("submit", (event) => {
  if (isSent) return event.preventDefault();
  isSent = true;
  setTimeout(() => (isSent = false), 3000);
});
