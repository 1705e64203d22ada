// Turns slides from the keyboard or a clicker, and fits the size of the text to each.

const TURNS = {
  PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, End: Infinity,
  PageUp: -1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity,
};
const [SMALLEST, LARGEST] = [0.5, 1.16];

// A control keeps its arrow keys. Page keys always turn, since they are all that a clicker has.
addEventListener("keydown", (event) => {
  const forControl = event.target.closest(".rl-frame") && !event.key.startsWith("Page");
  if (!(event.key in TURNS) || forControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  document.activeElement.blur();
  const slides = document.querySelectorAll(".slide");
  const now = Math.round(-slides[0].getBoundingClientRect().top / innerHeight);
  if (TURNS[event.key] === 1 && reveal(slides[now])) return;
  slides[Math.max(0, Math.min(now + TURNS[event.key], slides.length - 1))].scrollIntoView();
}, true);

// What follows a question on its slide stays hidden until the next key or click.
function reveal(slide) {
  const question = slide.querySelector(".pause");
  question?.classList.remove("pause");
  return Boolean(question);
}

// Voilà stops the page's kernel on leaving only if it has this cookie to send back, and nothing else sets it.
if (!/\b_xsrf=/.test(document.cookie)) {
  document.cookie = `_xsrf=${crypto.randomUUID().replaceAll("-", "")}; path=/; SameSite=Strict`;
}

function fit(slide) {
  const tooWide = (cell) => cell.scrollWidth > cell.clientWidth + 1;
  const overflows = () => slide.scrollHeight > slide.clientHeight || [...slide.children].some(tooWide);
  let size = slide.matches(".text") ? LARGEST : 1;
  do slide.style.setProperty("--fit", size);
  while (overflows() && (size -= 0.04) > SMALLEST);
}

addEventListener("DOMContentLoaded", () => {
  for (const remark of document.querySelectorAll(".slide.again")) {
    remark.append(remark.previousElementSibling.lastElementChild.cloneNode(true));
  }
  for (const paragraph of document.querySelectorAll(".slide.text h2 ~ p:not(:last-child)")) {
    if (!paragraph.textContent.trim().endsWith("?")) continue;
    paragraph.classList.add("pause");
    paragraph.closest(".slide").onclick = (event) => reveal(event.currentTarget);
  }
  // Formulas and pictures arrive after the page does.
  const watcher = new ResizeObserver((changes) => {
    requestAnimationFrame(() => changes.forEach(({ target }) => fit(target.parentElement)));
  });
  document.querySelectorAll(".slide:not(.widget) > div").forEach((cell) => watcher.observe(cell));
});
