// Number keys, and timing by the browser's clock. The page works without either.
const QUICK_SUCCESSION_MS = 1000;
const form = document.getElementById("trial");
const options = form.querySelectorAll("input[type=radio]");
const firstInput = form.querySelector("[name=answer]");
const shownAt = performance.now();
let digits = "";
let typedAt = -Infinity;
let sentAt = -Infinity;

if (options.length) document.getElementById("noun").focus();

document.addEventListener("keydown", (event) => {
  // The key's place also counts, since on many keyboards the top row does not type Latin digits.
  const digit = /^\d$/.test(event.key) ? event.key : event.code.match(/^Digit(\d)$/)?.[1];
  if (!digit || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // Two digits in quick succession are one number, if the list is that long.
  const continues = event.timeStamp - typedAt < QUICK_SUCCESSION_MS && options[Number(digits + digit) - 1];
  digits = continues ? digits + digit : digit;
  typedAt = event.timeStamp;
  const option = options[Number(digits) - 1];
  if (option) {
    option.checked = true;
    option.focus();
    askForAnswer();
  }
});

// The browser's own reminder would be in its language rather than the study's.
function askForAnswer() {
  const missing = firstInput.validity.valueMissing || firstInput.validity.patternMismatch;
  firstInput.setCustomValidity(missing ? form.dataset.answerNeeded : "");
}
askForAnswer();
form.addEventListener("input", askForAnswer);

form.addEventListener("submit", (event) => {
  // On a slow connection a double click falls twice on this page, and would fetch the next question twice.
  if (event.timeStamp - sentAt < QUICK_SUCCESSION_MS) {
    event.preventDefault();
    return;
  }
  sentAt = event.timeStamp;
  form.elements.elapsed.value = Math.round(performance.now() - shownAt);
});

// A page that the browser kept for its Back button may be out of date, or somebody else's.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});
