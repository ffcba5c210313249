for (const decision of document.querySelectorAll(".decision")) {
  const [select, input, button, table] = ["select", "input", "button", "pre"].map(tag => decision.querySelector(tag));
  const label = button.textContent;
  input?.addEventListener("input", () => {
    // A number field gives its value with a point, as the course file needs, in any language.
    table.querySelector("mark").textContent = input.value;
    button.textContent = label;
  });
  select?.addEventListener("change", () => {
    const tasks = [...decision.closest(".choices").querySelectorAll("[data-task]")];
    const chosen = tasks.find(other => other.dataset.task === select.value);
    select.value = decision.dataset.task;
    for (const other of tasks) other.hidden = other !== chosen;
    chosen.querySelector("select").focus();
  });
  button.addEventListener("click", async () => {
    if (input && !input.reportValidity()) return;
    getSelection().selectAllChildren(table);  // If the browser refuses the clipboard, Ctrl+C remains.
    await navigator.clipboard?.writeText(`${table.textContent}\n`).then(() => button.textContent = button.dataset.done, () => {});
  });
}
