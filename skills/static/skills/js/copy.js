// A button that copies the text before it.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const text = button.previousElementSibling;
    const label = button.querySelector("[aria-live]");
    try {
      await navigator.clipboard.writeText(text.textContent);
      label.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection().selectAllChildren(text);
      label.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (label.textContent = "Copy"), 3000);
  });
}
