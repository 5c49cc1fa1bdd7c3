// Number keys, and timing by the browser's clock. The page works without either.
const form = document.getElementById("trial");
const options = form.querySelectorAll("input[type=radio]");
const shownAt = performance.now();
let digits = "";
let typedAt = 0;

if (options.length) document.getElementById("noun")?.focus();

document.addEventListener("keydown", (event) => {
  if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  // Two digits in quick succession are one number, if the list is that long.
  digits = event.timeStamp - typedAt < 1000 && options[digits + event.key - 1] ? digits + event.key : event.key;
  typedAt = event.timeStamp;
  const option = options[digits - 1];
  if (option) {
    option.checked = true;
    option.focus();
  }
});

form.addEventListener("submit", () => {
  form.elements.elapsed.value = Math.round(performance.now() - shownAt);
});
